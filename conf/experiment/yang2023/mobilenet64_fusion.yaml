# @package _global_
# Model 2, on windows and attributes, as published.
verbs: [train, augment]
defaults:
  - /shared/yang2023_protocol
  - /shared/yang2023_recipe@model
  - override /model: mobilenet64_fusion
  - override /data: buildings
  - override /split: paper
  - _self_

model:
  augmentation: published
