format: 1
verb: train
seed: 0
caveat: null
model:
  scaling: log+standard
  lr: 0.01
  weight_decay: 0.08
  decay_rows: null
  batch_size: 8
  steps: 400
  epochs: null
  schedule: one_cycle
  head: softmax
  class_weights: none
  calibrate: true
  keep: last
  bf16: true
  name: footprint_field
  _target_: urbanlab.models.footprint_field.FootprintField
  widths:
  - 4
  - 4
  hidden: 4
  members: 1
  turns: 1
  noise: 0.5
  most_epochs: 40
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
