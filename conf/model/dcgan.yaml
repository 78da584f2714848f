defaults:
  - /signature/urbanlab.models.dcgan.DCGANModule@_here_
  - _self_

name: dcgan
_target_: urbanlab.models.dcgan.DCGANModule
