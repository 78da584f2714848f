# Write the simulated files that the manual's examples read.
#   urbanlab sample output_dir=sample
defaults:
  - _self_

seed: 0  # another one gives another country
