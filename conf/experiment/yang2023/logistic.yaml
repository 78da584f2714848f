# @package _global_
# Model 4. The paper fits it to convergence with no penalty, so it keeps its own optimiser.
defaults:
  - /shared/yang2023_protocol
  - override /model: logistic
  - override /data: buildings
  - override /split: paper
  - _self_

model:
  weight_decay: 0.0
