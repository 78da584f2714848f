# @package _global_
# Model 1, on the windows alone, as published.
verbs: [train, augment]
defaults:
  - /shared/yang2023_protocol
  - /shared/yang2023_recipe@model
  - override /model: mobilenet64
  - override /data: buildings
  - override /split: paper
  - _self_

model:
  augmentation: published
