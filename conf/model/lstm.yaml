defaults:
  - /shared/recipe@_here_
  - _self_

name: lstm
_target_: urbanlab.models.lstm.LSTM
length: 4  # steps that a row is read in; null is one value a step
hidden: 64
layers: 2
lr: 0.01
weight_decay: 1.5
decay_rows: 2000
steps: 500
bf16: false
