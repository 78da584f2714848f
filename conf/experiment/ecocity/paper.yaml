# @package _global_
# The eco-city study as published: set pairs of raw values, entropy weights, and a PNN on rows of unit length.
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

method: set_pair_ratios
weighting: entropy
outliers: keep
fill: median
most_filled: 1.0
cuts: [0.7, 0.6, 0.5, 0.4]
rank_doubt: weights
pnn_sigma: ${model.sigma}
pnn_unit_length: ${model.unit_length}
screen_by: miv_grnn
