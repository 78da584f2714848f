defaults:
  - /signature/urbanlab.models.perceptrons.Perceptron@_here_
  - _self_

name: mlp
_target_: urbanlab.models.perceptrons.Perceptron
