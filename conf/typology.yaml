# Find the places that shrink, and the types that they fall into. With no table, it runs a simulated example.
#   urbanlab typology table=cities.csv indicators=system.yaml before=pop2010 after=pop2020
#   urbanlab typology table=cities.csv indicators=system.yaml size=2x3 boundaries=cities.geojson
defaults:
  - /shared/reading@_here_
  - _self_
  - experiment: null

table: null  # a CSV, Excel or Parquet file
indicators: null  # the indicator system, as YAML or a sheet
before: null  # the column of the earlier population; without before and after, every place is typed
after: null  # the column of the later population
threshold: 0.0  # a place shrinks if it loses more than this share, such as 0.05
boundaries: null  # a map file, for maps of change and of type
boundaries_id: null  # its attribute that holds the ids; null finds it
size: 2x2  # the map's rows and columns; each unit is a type
grid: rectangular  # or hexagonal
consensus: true  # false takes the first start's types, and uses the others only for their stability
starts: null  # null is 2,000, or as few as 40 for large tables and maps
rule: batch  # or online, as published: a place at a time, with a hard radius
steps: null  # null is 20 passes of the batch rule, or 1,000 places for the online rule
rate: 0.9  # the online rule's first learning rate
radius: null  # of the first neighbourhood, in steps of the grid; null grows with the map
final_radius: 0.1
compare_sizes: [1x2, 1x3, 2x2, 1x5, 2x3, 2x4, 3x3]  # maps whose silhouettes are reported beside k-means
seed: 0
