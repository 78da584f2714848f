defaults:
  - /shared/competitiveness@_here_
  - _self_

name: city10
unit: city
levels: 10
