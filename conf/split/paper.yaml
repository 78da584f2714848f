defaults:
  - /signature/urbanlab.tables.plans.paper@_here_
  - _self_

kind: paper
