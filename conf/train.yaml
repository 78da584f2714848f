# Fit a model to some data, and score it on places that it has not seen.
#   urbanlab train model=cnn_custom data=city10 -m seed=1,2,3
#   urbanlab train model=ordinal_ensemble data=table data.path=cities.xlsx data.target=gdp data.levels=10
defaults:
  - _self_
  - model: cnn_custom
  - data: city10
  - split: holdout
  - trainer: default
  - callbacks: none
  - logger: none
  - experiment: null

seed: 0  # varies the model; split.seed varies the split
caveat: null  # a sentence for every result; the presets say here what is optimistic about them
