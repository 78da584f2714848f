# @package _global_
# Model 4. The paper fits it with statsmodels, not by the networks' recipe.
verbs: [train, augment]
defaults:
  - /shared/yang2023_protocol
  - override /model: logistic
  - override /data: buildings
  - override /split: paper
  - _self_

model:
  lr: 0.05
  steps: 1000
  weight_decay: 0.0
