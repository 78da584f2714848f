defaults:
  - /signature/urbanlab.models.mobilenet.MobileNet64Fusion@_here_
  - _self_

name: mobilenet64_fusion
_target_: urbanlab.models.mobilenet.MobileNet64Fusion
