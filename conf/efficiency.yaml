# Measure how well places turn inputs into outputs (DEA), and who improves (the Malmquist index).
#   urbanlab efficiency
#   urbanlab efficiency table=cities.csv id=city time=year 'inputs=[capital,labour]' 'outputs=[gdp]'
defaults:
  - /shared/reading@_here_
  - _self_

table: null  # a CSV, Excel or Parquet file; null runs the simulated example
inputs: null  # the columns of what a place uses
outputs: null  # the columns of what it makes
id: null  # the column that names the places; by default the first of text that tells them apart
time: null  # the column of years, for the Malmquist index
label: null  # a column of names to show, where the ids are codes
orientation: input  # input: the same from less; output: more from the same
returns: constant  # or variable: the returns to scale behind ranks, peers and the Malmquist index
boundaries: null  # a map file, for a map of the scores
boundaries_id: null  # its attribute that holds the ids; null finds it
seed: 0  # no result depends on it
