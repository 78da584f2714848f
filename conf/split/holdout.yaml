kind: holdout
seed: 0
test: 0.2  # the share of places that are tested
val: 0.15  # the share of the rest that validate
column: null  # your own column of train, val and test
