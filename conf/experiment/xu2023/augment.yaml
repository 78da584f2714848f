# @package _global_
# For `augment`: the published procedure on the counties' ten levels, leak and all.
verbs: [augment]
defaults:
  - xu2023/city10
  - /shared/xu2023_gan@generator
  - override /data: county10
  - _self_

generator:
  shared: false
  dropout: 0.25
  batch_size: 4096  # each class whole, as its own batch of 1024 held it
mix: equal
filter: drop
judge: null
baselines: []
