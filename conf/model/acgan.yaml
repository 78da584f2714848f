defaults:
  - /signature/urbanlab.models.acgan.ACGAN@_here_
  - _self_

name: acgan
_target_: urbanlab.models.acgan.ACGAN
