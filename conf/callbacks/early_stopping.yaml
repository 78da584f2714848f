name: early_stopping
early_stopping:
  _target_: lightning.pytorch.callbacks.EarlyStopping
  monitor: val_loss  # or another score that the model logs, such as val_accuracy
  mode: min  # max for a score of which more is better
  patience: 10  # epochs with no improvement
  min_delta: 0.0  # the least change that counts as one
