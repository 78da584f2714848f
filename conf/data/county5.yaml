defaults:
  - /shared/competitiveness@_here_
  - _self_

name: county5
unit: county
levels: 5
