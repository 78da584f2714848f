kind: kfold
seed: 0
folds: 5
val: 0.0  # the share of each fold's training places that validate
column: null  # your own column of folds
