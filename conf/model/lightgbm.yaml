defaults:
  - /signature/urbanlab.models.boosted.LightGBM@_here_
  - _self_

name: lightgbm
_target_: urbanlab.models.boosted.LightGBM
