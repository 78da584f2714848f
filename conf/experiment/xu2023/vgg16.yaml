# @package _global_
verbs: [train, augment]
defaults:
  - xu2023/vgg11
  - override /model: vgg16
  - _self_
