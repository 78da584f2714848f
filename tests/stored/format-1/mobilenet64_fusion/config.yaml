format: 1
verb: train
seed: 0
caveat: null
model:
  scaling: log
  lr: 0.001
  weight_decay: 0.01
  decay_rows: null
  batch_size: 32
  steps: 500
  epochs: null
  schedule: one_cycle
  head: softmax
  class_weights: none
  calibrate: true
  keep: last
  bf16: true
  augmentation: turns
  noise: 0.1
  name: mobilenet64_fusion
  _target_: urbanlab.models.mobilenet.MobileNet64Fusion
  hidden:
  - 4
  dropout: 0.5
data:
  name: buildings
  _target_: urbanlab.data.buildings.BuildingsDataModule
  buildings: simulated.geojson
  venues: null
  target: eats
  stations: null
  landuse: null
  centres: null
  id: id
  height: height
  landuse_column: null
  drop: []
  measures: true
  snap: 5.0
  venue_tag: amenity
  venue_kinds:
  - restaurant
  - cafe
  - fast_food
  - food_court
  block: 50
  buffer: null
split:
  kind: holdout
  seed: 0
  test: 0.2
  val: 0.15
  column: null
trainer:
  accelerator: auto
  devices: 1
  num_nodes: 1
  strategy: auto
  precision: auto
  max_epochs: 1
  max_steps: -1
  limit_train_batches: null
  gradient_clip_val: null
  deterministic: null
logger:
  name: none
hashes:
  data.buildings: d826f5345ff146efeab1d1a5289b8026c96ac57ab321570f73ad1686ba622265
