defaults:
  - /signature/urbanlab.models.vision.Timm@_here_
  - _self_

name: timm
_target_: urbanlab.models.vision.Timm
