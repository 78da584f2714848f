# @package _global_
data:
  measures: false
split:
  test: 0.2
  val: 0.0
model:
  scaling: standard
  head: softmax
  class_weights: balanced
  calibrate: false
caveat: >-
  This is the published protocol, in which neighbours with overlapping windows fall on both sides of the split,
  and the class weights inflate the probabilities.
