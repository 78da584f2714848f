# Predict new places with a trained run. Columns are matched by name.
#   urbanlab predict run=outputs/<run> input=new.csv output=predicted.csv
defaults:
  - /shared/reading@_here_
  - _self_

run: null  # the run folder; null runs a simulated example
input: null  # a table, or footprints for a model of buildings; a run on simulated data needs none
output: null  # a new CSV file; by default predictions.csv in a new folder
id: null  # the column of ids; by default the one named as in training
check_units: true  # false goes on though a column seems to be in other units than in training
coverage: null  # such as 0.9: also give a set of classes that holds the truth that often
explain: 0  # also name this many indicators that drove each prediction
rows: null  # for a generator: draw this many rows of each class
stations: null  # for a model of buildings: the new city's layers, as in training
landuse: null
centres: null
seed: 0
