defaults:
  - /shared/mobilenet@_here_
  - _self_

name: mobilenet64
_target_: urbanlab.models.mobilenet.MobileNet64
