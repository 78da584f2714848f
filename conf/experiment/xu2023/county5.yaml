# @package _global_
defaults:
  - xu2023/city10
  - override /data: county5
  - _self_
