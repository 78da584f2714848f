kind: all
seed: 0
val: 0.2  # the share of places held out of a first fit, to calibrate probabilities and sets
refit: true  # then fit again on every row
