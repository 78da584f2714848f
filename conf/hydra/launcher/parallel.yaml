# A sweep on this machine, with a worker for each GPU or core. hydra.launcher.n_jobs sets another number.
defaults:
  - joblib

batch_size: 1
