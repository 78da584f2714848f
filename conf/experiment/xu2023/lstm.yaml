# @package _global_
# The LSTM that reads one value a step, as published.
verbs: [train, augment]
defaults:
  - /shared/xu2023_protocol
  - /shared/xu2023_recipe@model
  - override /model: lstm
  - override /data: city10
  - override /split: paper
  - _self_

model:
  length: null
  lr: 1.0e-3
  batch_size: 256
