defaults:
  - /model/vgg11@_here_
  - _self_

name: vgg16
layers: vgg16
