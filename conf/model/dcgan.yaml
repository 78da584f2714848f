defaults:
  - /shared/adversarial@_here_
  - _self_

name: dcgan
_target_: urbanlab.models.dcgan.DCGANModule
shared: true  # the classes share their convolutions; false gives each its own networks, as published
discriminator_width: 32  # its channels are 1 and 2 times this; 64 as published
dropout: 0.0  # of the discriminator's channels; above 0 it also has batch norm, as published
