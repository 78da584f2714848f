defaults:
  - /shared/recipe@_here_
  - _self_

name: timm
_target_: urbanlab.models.vision.Timm
backbone: resnet18  # any of timm.list_models()
pretrained: false  # start from weights that timm downloads
size: 32
enlarge: repeat  # or pad, with zeros
lr: 0.001
weight_decay: 5.0
decay_rows: 2000
batch_size: 64
steps: 300
