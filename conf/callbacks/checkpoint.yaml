name: checkpoint
checkpoint:
  _target_: lightning.pytorch.callbacks.ModelCheckpoint
  monitor: val_loss  # the best epochs by this go to checkpoints/ in each fit's folder
  mode: min  # max for a score of which more is better
  save_top_k: 1  # how many to keep
