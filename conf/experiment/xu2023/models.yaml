# @package _global_
# The paper's table of models: a sweep over their published presets. Add data=city5 for its other column.
verbs: [train, augment]
hydra:
  sweeper:
    params:
      experiment: xu2023/city10,xu2023/vgg11,xu2023/vgg16,xu2023/vit,xu2023/lstm,xu2023/acgan
