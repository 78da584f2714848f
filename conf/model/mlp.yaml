defaults:
  - /shared/recipe@_here_
  - _self_

name: mlp
_target_: urbanlab.models.perceptrons.Perceptron
hidden: [200, 200]
dropout: 0.1
lr: 0.003
weight_decay: 0.1
steps: 600
bf16: false
