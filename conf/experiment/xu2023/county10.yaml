# @package _global_
defaults:
  - xu2023/city10
  - override /data: county10
  - _self_
