# A search for the settings with the best validation score. Set these as hydra.sweeper.<name>=<value>.
n_trials: 20
n_jobs: null  # trials proposed at once; by default as many as the launcher can run
sampler:
  _target_: optuna.samplers.TPESampler
  seed: 0
  n_startup_trials: 8  # drawn at random, before the scores guide the rest
params: null  # what to vary, if the command does not say
