defaults:
  - /signature/urbanlab.models.vision.ViT@_here_
  - _self_

name: vit
_target_: urbanlab.models.vision.ViT
