defaults:
  - /shared/recipe@_here_
  - _self_

name: footprint_field
_target_: urbanlab.models.footprint_field.FootprintField
widths: [32, 48, 64, 64]  # channels at cells of 8, 16, 32 and 64 m
hidden: 48  # channels at a facade point
members: 2  # networks whose logits are averaged
turns: 1  # quarter turns of the map that each member scores, up to 4
noise: 0.5  # on the attributes while training, in standard deviations
most_epochs: 40  # for 100,000 training buildings or more; fewer get fewer
scaling: log+standard
batch_size: 8  # scenes of 256 m
steps: 400
lr: 0.01
weight_decay: 0.08
head: softmax
