defaults:
  - /signature/urbanlab.models.vision.VGG@_here_
  - _self_

name: vgg11
_target_: urbanlab.models.vision.VGG
