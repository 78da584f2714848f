# Find the places that shrink, and the types that they fall into. With no table, it runs a simulated example.
#   urbanlab typology table=cities.csv indicators=system.yaml before=pop2010 after=pop2020
#   urbanlab typology table=cities.csv indicators=system.yaml size=2x3 boundaries=cities.geojson
defaults:
  - /signature/urbanlab.api.typology.typology@_here_
  - _self_
  - experiment: null

table: null  # a CSV, Excel or Parquet file
indicators: null  # the indicator system, as YAML or a sheet
