defaults:
  - /signature/urbanlab.models.perceptrons.Logistic@_here_
  - _self_

name: logistic
_target_: urbanlab.models.perceptrons.Logistic
