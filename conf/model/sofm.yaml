defaults:
  - /signature/urbanlab.models.sofm.SOFMModule@_here_
  - _self_

name: sofm
_target_: urbanlab.models.sofm.SOFMModule
