# A grid of the baselines, for `wandb sweep`. Put your own data options in the command.
project: urbanlab
program: urbanlab
method: grid
metric: {name: val/accuracy, goal: maximize}
parameters:
  model: {values: [cnn_custom, vgg11, vit, lstm, logistic, mlp, lightgbm, ordinal_ensemble]}
  seed: {values: [1, 2, 3]}
command:
  - urbanlab
  - train
  - logger=wandb
  - data=county10
  - ${args_no_hyphens}
