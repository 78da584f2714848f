# @package _global_
# The paper's ablation: indicators on the grid by theme, or in a random order.
verbs: [train, augment]
defaults:
  - xu2023/city10
  - _self_

hydra:
  sweeper:
    params:
      model.arrangement: theme,random
      seed: 1,2,3
