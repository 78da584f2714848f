# @package _global_
# A DCGAN for each of the counties' ten levels, as published. The study gives no rate of dropout.
verbs: [train, augment]
defaults:
  - /shared/xu2023_protocol
  - /shared/xu2023_gan@model
  - override /model: dcgan
  - override /data: county10
  - override /split: paper
  - _self_

model:
  shared: false
  dropout: 0.25
  batch_size: 4096  # each class whole, as its own batch of 1024 held it
