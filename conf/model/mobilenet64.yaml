defaults:
  - /signature/urbanlab.models.mobilenet.MobileNet64@_here_
  - _self_

name: mobilenet64
_target_: urbanlab.models.mobilenet.MobileNet64
