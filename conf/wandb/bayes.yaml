# A Bayesian search over CNNCustom's recipe, for `wandb sweep`. Put your own data options in the command.
project: urbanlab
program: urbanlab
method: bayes
run_cap: 40
metric: {name: val/macro_f1, goal: maximize}
parameters:
  model.lr: {distribution: log_uniform_values, min: 0.0001, max: 0.01}
  model.weight_decay: {distribution: log_uniform_values, min: 0.001, max: 3.0}
  model.dropout: {distribution: uniform, min: 0.0, max: 0.5}
  model.batch_size: {values: [64, 128, 256]}
command:
  - urbanlab
  - train
  - logger=wandb
  - model=cnn_custom
  - data=county10
  - ${args_no_hyphens}
