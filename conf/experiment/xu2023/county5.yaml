# @package _global_
verbs: [train, augment]
defaults:
  - xu2023/city10
  - override /data: county5
  - _self_
