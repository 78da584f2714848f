name: csv  # its files go in a folder of this name, inside each fit's
_target_: lightning.pytorch.loggers.CSVLogger
