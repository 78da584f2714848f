defaults:
  - /signature/urbanlab.tables.plans.future@_here_
  - _self_

kind: future
