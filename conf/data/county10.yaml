defaults:
  - /shared/competitiveness@_here_
  - _self_

name: county10
unit: county
levels: 10
