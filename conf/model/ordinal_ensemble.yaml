defaults:
  - /signature/urbanlab.models.ordinal_ensemble.OrdinalEnsemble@_here_
  - _self_

name: ordinal_ensemble
_target_: urbanlab.models.ordinal_ensemble.OrdinalEnsemble
