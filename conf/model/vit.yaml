defaults:
  - /shared/recipe@_here_
  - _self_

name: vit
_target_: urbanlab.models.vision.ViT
patch: null  # by default the grid is cut into at most 4 x 4 patches
width: 64
depth: 3
heads: 4
lr: 0.002
weight_decay: 1.0
decay_rows: 2000
batch_size: 64
steps: 600
bf16: false
