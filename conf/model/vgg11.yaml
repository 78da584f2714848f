defaults:
  - /shared/recipe@_here_
  - _self_

name: vgg11
_target_: urbanlab.models.vision.VGG
layers: vgg11
width: 0.25  # of the published channels
batch_norm: true
dense: false  # keep the two layers of 4096 units
size: 32
enlarge: repeat  # or pad, with zeros
lr: 0.001
weight_decay: 5.0
decay_rows: 2000
batch_size: 64
steps: 500
