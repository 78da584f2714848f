kind: future
seed: 0
periods: 2  # the last years, which are tested
val: 0.15  # the share of places whose earlier years validate
