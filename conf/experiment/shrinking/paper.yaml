# @package _global_
# For `typology`: one run of the published online rule.
# The paper gives no radius: at 1.5 it first covers the whole map.
verbs: [typology]
weighting: entropy
outliers: keep
fill: median
most_filled: 1.0
consensus: false
size: 2x2
grid: rectangular
rule: online
steps: 1000
rate: 0.9
radius: 1.5
final_radius: 0
