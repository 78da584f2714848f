scaling: none
head: softmax
schedule: constant
weight_decay: 0.0
epochs: 2000
keep: best
calibrate: false
bf16: false
