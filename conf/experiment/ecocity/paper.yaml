# @package _global_
# The PNN as published: raw rows scaled to unit length, and a sigma of 0.1. For `train` and for `grade`.
verbs: [train, grade]
defaults:
  - override /model: pnn
  - override /data: standards

model:
  scaling: none
  sigma: 0.1
  prior: counts
  unit_length: true
data:
  scale: false
caveat: >-
  The published PNN scales rows to unit length, which discards the magnitude that a grade measures.

pnn_sigma: ${model.sigma}
pnn_unit_length: ${model.unit_length}
screen_by: miv_grnn
