# @package _global_
# ACGAN as a classifier of ten levels of cities. The study gives no recipe: this is its DCGAN's and CNNCustom's.
verbs: [train, augment]
defaults:
  - /shared/xu2023_protocol
  - /shared/xu2023_gan@model
  - override /model: acgan
  - override /data: city10
  - override /split: paper
  - _self_

model:
  head: softmax
  dropout: 0.5
  discriminator_lr: 1.0e-4
  epochs: 2000
