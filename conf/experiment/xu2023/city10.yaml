# @package _global_
# CNNCustom on ten levels of cities, as published, leak and all.
verbs: [train, augment]
defaults:
  - /shared/xu2023_protocol
  - /shared/xu2023_recipe@model
  - override /model: cnn_custom
  - override /data: city10
  - override /split: paper
  - _self_

model:
  dropout: 0.5
  stratify: false
  lr: 1.0e-4
  batch_size: 1024
