scaling: log  # log, standard, minmax or none
width: 16  # the generator's channels are 4, 2 and 1 times this; 64 as published
anchor: true  # start from each class's mean and the pooled covariance; false ends in tanh, as published
lr: 0.002  # the generator's
discriminator_lr: 0.002
decay: false  # lower both rates to 0 over the second half
penalty: 0.3  # on the discriminator's gradient, at real and generated rows
noise: 0.1  # added to every row that the discriminator sees
average: 0.99  # the share of the averaged weights that each step keeps; 0 draws from the weights as they are
snapshots: 8  # of the averaged weights, evenly over the second half; rows are drawn from all
batch_size: 128  # real rows, over all devices
steps: 800  # updates, rounded up to whole epochs
epochs: null  # if given, in place of steps
fewest_rows: 3  # a class with fewer training rows gets no generated rows
bf16: false  # mixed precision, where the hardware is fast at it
