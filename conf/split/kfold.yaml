defaults:
  - /signature/urbanlab.tables.plans.kfold@_here_
  - _self_

kind: kfold
