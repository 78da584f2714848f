# @package _global_
# Model 3, on the attributes alone, as published.
verbs: [train, augment]
defaults:
  - /shared/yang2023_protocol
  - /shared/yang2023_recipe@model
  - override /model: mlp
  - override /data: buildings
  - override /split: paper
  - _self_

model:
  hidden: [200, 200]
  dropout: 0.5
