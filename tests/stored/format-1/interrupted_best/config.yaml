format: 1
verb: train
seed: 0
caveat: null
model:
  scaling: log
  lr: 0.003
  weight_decay: 4.0
  decay_rows: 2000
  batch_size: 128
  steps: 600
  epochs: null
  schedule: one_cycle
  head: ordinal
  class_weights: none
  calibrate: true
  keep: best
  bf16: false
  name: mlp
  _target_: urbanlab.models.perceptrons.Perceptron
  hidden:
  - 4
  dropout: 0.0
data:
  sheet: null
  header: null
  encoding: null
  decimal: null
  keep_rows: false
  name: table
  _target_: urbanlab.data.table.TableDataModule
  path: simulated.csv
  target: gdp
  levels: 3
  binning: quantile
  ordered: null
  id: null
  time: null
  drop: []
  keep: []
  categories: []
  themes: null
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
  max_epochs: 2
  max_steps: -1
  limit_train_batches: null
  gradient_clip_val: null
  deterministic: null
logger:
  name: none
hashes:
  data.path: d36186c7663c74fbc5898ec334585c964271d8d1bb8f836136a2473d5b818055
