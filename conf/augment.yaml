# Generate rows, train again with them, and measure whether that helps.
#   urbanlab augment data=county10
#   urbanlab augment data=table data.path=cities.xlsx data.target=level split=kfold
defaults:
  - /signature/urbanlab.studies.augment.options.AugmentOptions@_here_
  - _self_
  - model: cnn_custom
  - generator: dcgan
  - data: city10
  - split: holdout
  - trainer: default
  - callbacks: none
  - logger: none
  - experiment: null

seed: 0  # varies the models; split.seed varies the split
caveat: null  # a sentence for every result; the presets say here what is optimistic about them
