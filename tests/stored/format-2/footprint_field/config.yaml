format: 2
verb: train
seed: 0
caveat: null
model:
  widths:
  - 4
  - 4
  hidden: 4
  members: 1
  turns: 1
  trees: true
  frontage: true
  optimizer: muon
  noise: 0.5
  most_epochs: null
  scaling: log
  batch_size: 8
  lr: 0.01
  weight_decay: 0.08
  head: softmax
  decay_rows: null
  stratify: false
  steps: 400
  epochs: null
  schedule: one_cycle
  class_weights: none
  calibrate: true
  keep: last
  bf16: true
  name: footprint_field
  _target_: urbanlab.models.footprint_field.FootprintField
data:
  buildings: simulated.geojson
  venues: null
  target: eats
  layers: null
  side_table: null
  levels: null
  binning: quantile
  ordered: null
  stations: null
  landuse: null
  centres: null
  id: id
  height: height
  landuse_column: null
  drop: []
  measures: true
  snap: 5.0
  venue_tag: null
  venue_kinds: null
  each_kind: false
  mapped_everywhere: false
  block: 50
  buffer: null
  name: buildings
  _target_: urbanlab.data.buildings.BuildingsDataModule
split:
  seed: 0
  test: 0.2
  val: 0.15
  column: null
  kind: holdout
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
callbacks:
  name: none
logger:
  name: none
hashes:
  data.buildings: d826f5345ff146efeab1d1a5289b8026c96ac57ab321570f73ad1686ba622265
