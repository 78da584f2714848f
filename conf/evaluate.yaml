# Score a finished run on new, labelled places.
#   urbanlab evaluate run=outputs/<run> input=labelled.csv
#   urbanlab evaluate run=outputs/<run> input=lyon.gpkg venues=lyon_cafes.gpkg stations=lyon_s.gpkg
defaults:
  - /signature/urbanlab.api.evaluate.evaluate@_here_
  - _self_

run: null  # the run folder; null runs a simulated example
input: null  # a table with the target, or footprints for a model of buildings
seed: 0  # no result depends on it
