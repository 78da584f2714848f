# @package _global_
defaults:
  - xu2023/city10
  - override /data: city5
  - _self_
