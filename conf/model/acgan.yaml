defaults:
  - /shared/adversarial@_here_
  - _self_

name: acgan
_target_: urbanlab.models.acgan.ACGAN
discriminator_width: 32  # its channels are 1, 2, 4 and 8 times this; 64 is CNNCustom's
dropout: 0.1
head: ordinal  # or softmax, which classes with no order always get
discriminator_lr: 0.0005
decay: true
steps: 400
bf16: true
