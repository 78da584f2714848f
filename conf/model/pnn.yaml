defaults:
  - /signature/urbanlab.models.parzen.PNN@_here_
  - _self_

name: pnn
_target_: urbanlab.models.parzen.PNN
