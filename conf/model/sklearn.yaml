defaults:
  - /signature/urbanlab.models.estimator.Sklearn@_here_
  - _self_

name: sklearn
_target_: urbanlab.models.estimator.Sklearn
_recursive_: false
estimator:
  _target_: null  # such as sklearn.ensemble.RandomForestClassifier. Its arguments take a +
