# @package _global_
# VGG11 at 224 x 224, as published. The paper gives no learning rate for it, so this is CNNCustom's.
verbs: [train, augment]
defaults:
  - /shared/xu2023_protocol
  - /shared/xu2023_recipe@model
  - override /model: vgg11
  - override /data: city10
  - override /split: paper
  - _self_

model:
  width: 1.0
  batch_norm: false
  dense: true
  size: 224
  enlarge: pad
  lr: 1.0e-4
  batch_size: 16
