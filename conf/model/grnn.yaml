defaults:
  - /signature/urbanlab.models.parzen.GRNN@_here_
  - _self_

name: grnn
_target_: urbanlab.models.parzen.GRNN
