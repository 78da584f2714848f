defaults:
  - /signature/urbanlab.tables.plans.everything@_here_
  - _self_

kind: all
