defaults:
  - /shared/recipe@_here_
  - _self_

name: mlp
_target_: urbanlab.models.perceptrons.Perceptron
hidden: [200, 200]
dropout: 0.0
lr: 0.003
weight_decay: 4.0
decay_rows: 2000
steps: 600
bf16: false
