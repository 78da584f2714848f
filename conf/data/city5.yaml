defaults:
  - /shared/competitiveness@_here_
  - _self_

name: city5
unit: city
levels: 5
