defaults:
  - /shared/recipe@_here_
  - _self_

name: cnn_custom
_target_: urbanlab.models.cnn_custom.CNNCustom
arrangement: theme  # or random
dropout: 0.0
weight_decay: 10.0
decay_rows: 10000
steps: 200
