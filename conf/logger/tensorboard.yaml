name: tensorboard  # its files go in a folder of this name, inside each fit's
_target_: lightning.pytorch.loggers.TensorBoardLogger
default_hp_metric: false
