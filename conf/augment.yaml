# Generate rows for rare classes, train again with them, and measure whether that helps.
#   urbanlab augment data=county10
#   urbanlab augment data=table data.path=cities.xlsx data.target=level split=kfold
defaults:
  - _self_
  - model: cnn_custom
  - generator: dcgan
  - data: city10
  - split: holdout
  - trainer: default
  - logger: none
  - experiment: null

mix: root  # rows for each class: by the root of its size; or equal, balanced (to equal totals), large (by size)
amount: null  # rows drawn for each training row; by default 4, or as published for the other mixes
filter: relabel  # move a draw that is judged one level away, and drop other disputed ones; or drop, or none
judge: ordinal_ensemble  # the model that filters; null for the classifier itself, as published
baselines: [longer, class_weights, smote]  # what else to compare with; longer trains as long on real rows
gan_train: true  # also train on generated rows alone, to measure their variety
seed: 0  # varies the models; split.seed varies the split
caveat: null  # a sentence for every result; the presets say here what is optimistic about them
