format: 1
verb: train
seed: 0
caveat: null
model:
  name: sofm
  _target_: urbanlab.models.sofm.SOFMModule
  scaling: log
  size: null
  grid: rectangular
  start: pca
  rule: batch
  epochs: 30
  radius: null
  final_radius: 0.3
  overshoot: 1.9
  rate: 0.9
data:
  sheet: null
  header: null
  encoding: null
  decimal: null
  keep_rows: false
  name: table
  _target_: urbanlab.data.table.TableDataModule
  path: null
  target: null
  levels: null
  binning: quantile
  ordered: null
  id: null
  time: null
  drop:
  - gdp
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
  max_epochs: null
  max_steps: -1
  limit_train_batches: null
  gradient_clip_val: null
  deterministic: null
logger:
  name: none
hashes: {}
