defaults:
  - /signature/urbanlab.tables.plans.holdout@_here_
  - _self_

kind: holdout
