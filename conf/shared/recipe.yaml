scaling: log  # log, standard, minmax or none
lr: 0.001
weight_decay: 0.01
decay_rows: null  # with more training rows than this, the weight decay falls in proportion
batch_size: 128  # over all devices
steps: 400  # updates for up to 2,000 training rows; grows with the square root of more
epochs: null  # if given, in place of steps
schedule: one_cycle  # or constant
head: ordinal  # or softmax, which classes with no order always get
class_weights: none  # or balanced
calibrate: true  # undo the class weights, and fit a temperature on validation rows
keep: last  # or best: the epoch of the best validation accuracy
bf16: true  # mixed precision, where the hardware is fast at it
