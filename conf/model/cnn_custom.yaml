defaults:
  - /signature/urbanlab.models.cnn_custom.CNNCustom@_here_
  - _self_

name: cnn_custom
_target_: urbanlab.models.cnn_custom.CNNCustom
