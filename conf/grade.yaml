# Score, rank and grade places, and find the indicators that matter.
#   urbanlab grade
#   urbanlab grade table=cities.csv indicators=system.yaml boundaries=cities.geojson
defaults:
  - /shared/reading@_here_
  - _self_
  # Empty places for the groups that ecocity/paper selects, since `train` shares that preset.
  - optional model: null
  - optional data: null
  - experiment: null

table: null  # a CSV, Excel or Parquet file; null runs the simulated example
indicators: null  # the indicator system, as YAML or a sheet
boundaries: null  # a map file, for maps of closeness and grade
boundaries_id: null  # its attribute that holds the ids; null finds it
cuts: [0.7, 0.6, 0.5, 0.4]  # the least closeness of each grade, best grade first
weakest: 3  # how many weak indicators to name for each place
rank_draws: 1000  # sets of changed weights behind each rank's interval
rank_level: 0.9  # the share of those ranks that the interval holds
weight_spread: 0.25  # each weight moves by up to this share
drop_chance: 0.1  # the chance that a draw drops each indicator
confidence: 0.5  # of the set pair grade against standards; up to 0.7 is usual, and stricter
pnn_rows: 100  # patterns drawn inside each grade of the standards
pnn_sigma: null  # the window's width; null chooses it by leave-one-out
pnn_unit_length: false  # true scales rows to unit length, as published, and not by the standards
screening: true  # rank the indicators by MIV, and test a smaller set on held-out places
screen_by: miv_bp  # what orders the indicators: miv_bp, miv_grnn, classic_bp, classic_grnn, weight or forward
screening_target: 0.95  # the rank correlation that the smaller set must reach on training places
stability: false  # test the PNN on draws inside the standards' bands
stability_sets: 300
stability_draws: 100000  # in each set
seed: 0
