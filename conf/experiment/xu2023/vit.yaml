# @package _global_
# The vision transformer, as published.
verbs: [train, augment]
defaults:
  - /shared/xu2023_protocol
  - /shared/xu2023_recipe@model
  - override /model: vit
  - override /data: city10
  - override /split: paper
  - _self_

model:
  patch: 4
  width: 256
  depth: 12
  heads: 8
  lr: 1.0e-4
  batch_size: 256
