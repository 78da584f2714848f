# Measure how well places turn inputs into outputs (DEA), and who improves (the Malmquist index).
#   urbanlab efficiency
#   urbanlab efficiency table=cities.csv id=city time=year 'inputs=[capital,labour]' 'outputs=[gdp]'
#   urbanlab efficiency table=cities.csv id=city time=year 'inputs=[capital,labour]' 'outputs=[gdp]' 'undesirable=[co2]' method=super_sbm frontier=global boundaries=cities.geojson
defaults:
  - /signature/urbanlab.api.efficiency.efficiency@_here_
  - _self_

table: null  # a CSV, Excel or Parquet file; null runs the simulated example
inputs: null
outputs: null
