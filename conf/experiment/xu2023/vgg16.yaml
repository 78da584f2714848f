# @package _global_
defaults:
  - xu2023/vgg11
  - override /model: vgg16
  - _self_
