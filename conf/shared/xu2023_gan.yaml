scaling: none
width: 64
discriminator_width: 64
anchor: false
lr: 1.0e-4
discriminator_lr: 1.0e-5
decay: false
penalty: 0.0
noise: 0.0
average: 0.0
snapshots: 5
batch_size: 1024
epochs: 10000  # the study took 10,000 to 40,000, by class
bf16: false
