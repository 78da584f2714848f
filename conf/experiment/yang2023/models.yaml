# @package _global_
# The paper's table: a sweep over its four models as published. It needs a GPU.
verbs: [train, augment]
hydra:
  sweeper:
    params:
      experiment: yang2023/mobilenet64,yang2023/mobilenet64_fusion,yang2023/mlp,yang2023/logistic
