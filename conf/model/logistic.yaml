defaults:
  - /shared/recipe@_here_
  - _self_

name: logistic
_target_: urbanlab.models.perceptrons.Logistic
lr: 0.2
weight_decay: 0.001
batch_size: 512
steps: 600
head: softmax
bf16: false
