# Predict new places with a trained run. Columns are matched by name.
#   urbanlab predict run=outputs/<run> input=new.csv output=predicted.csv
defaults:
  - /signature/urbanlab.api.predict.predict@_here_
  - _self_

run: null  # the run folder; null runs a simulated example
input: null  # a table, or footprints for a model of buildings; a run on simulated data needs none
output: null  # a new CSV file; by default predictions.csv in a new folder
rows: null  # for a generator: draw this many rows of each class
seed: 0  # varies those rows
