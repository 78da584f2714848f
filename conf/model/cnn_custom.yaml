defaults:
  - /shared/recipe@_here_
  - _self_

name: cnn_custom
_target_: urbanlab.models.cnn_custom.CNNCustom
arrangement: theme  # or random
dropout: 0.1
steps: 300
