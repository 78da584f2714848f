defaults:
  - /shared/recipe@_here_
  - _self_

augmentation: turns  # all eight turns and mirrors; or published, or none
noise: 0.1  # the standard deviation of the published augmentation's noise
batch_size: 32
steps: 500
head: softmax
