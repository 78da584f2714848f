name: lightgbm
_target_: urbanlab.models.boosted.LightGBM
scaling: none
objective: auto  # classes, or levels for a regression; auto tries both on ordered levels
lr: 0.05
leaves: 15
most_trees: 2000  # the number is chosen on held-out training places
feature_share: 0.5
