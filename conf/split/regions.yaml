defaults:
  - /signature/urbanlab.tables.plans.regions@_here_
  - _self_

kind: regions
