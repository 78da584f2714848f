lr: 2.0e-4
weight_decay: 0.0
batch_size: 256
epochs: 100
schedule: constant
bf16: false
