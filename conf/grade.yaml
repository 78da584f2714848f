# Score, rank and grade places, and find the indicators that matter.
#   urbanlab grade
#   urbanlab grade table=cities.csv indicators=system.yaml boundaries=cities.geojson
defaults:
  - /signature/urbanlab.api.grade.grade@_here_
  - _self_
  # Empty places for the groups that ecocity/paper selects, since `train` shares that preset.
  - optional model: null
  - optional data: null
  - experiment: null

table: null  # a CSV, Excel or Parquet file; null runs the simulated example
indicators: null  # the indicator system, as YAML or a sheet
