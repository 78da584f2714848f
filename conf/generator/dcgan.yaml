defaults:
  - /model/dcgan@_here_
  - _self_

# Rows that a judge labels gain nothing from a longer game.
steps: 100
average: 0.9
lr: 0.004
discriminator_lr: 0.004
