format: 2
verb: train
seed: 0
caveat: null
model:
  hidden:
  - 4
  dropout: 0.0
  lr: 0.003
  weight_decay: 4.0
  decay_rows: 2000
  steps: 600
  bf16: false
  scaling: log
  batch_size: 128
  epochs: null
  schedule: one_cycle
  head: ordinal
  class_weights: none
  calibrate: true
  keep: last
  name: mlp
  _target_: urbanlab.models.perceptrons.Perceptron
data:
  path: simulated.csv
  target: gdp
  levels: 3
  binning: quantile
  ordered: null
  rare_event: false
  id: null
  time: null
  horizon: null
  drop: []
  keep: []
  categories: []
  themes: null
  coordinates: null
  boundaries: null
  boundaries_id: null
  region: null
  neighbours: true
  sheet: null
  header: null
  encoding: null
  decimal: null
  sep: null
  missing: null
  keep_rows: false
  name: table
  _target_: urbanlab.data.table.TableDataModule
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
  max_epochs: 2
  max_steps: -1
  limit_train_batches: null
  gradient_clip_val: null
  deterministic: null
callbacks:
  name: none
logger:
  name: none
hashes:
  data.path: d36186c7663c74fbc5898ec334585c964271d8d1bb8f836136a2473d5b818055
