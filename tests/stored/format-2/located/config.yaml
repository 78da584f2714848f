format: 2
verb: train
seed: 0
caveat: null
model:
  scaling: null
  folds: 2
  width: 8
  steps: 250
  batch_size: 128
  lr: 0.02
  weight_decay: 1.0
  name: ordinal_ensemble
  _target_: urbanlab.models.ordinal_ensemble.OrdinalEnsemble
data:
  path: simulated_panel.csv
  target: gdp
  levels: null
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
  data.path: 46bea023b729c7d012716c5d0e0dc225c82a2ceae28f183acdd7c7dd2511a3ea
