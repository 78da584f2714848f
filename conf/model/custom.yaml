defaults:
  - /signature/urbanlab.models.custom.Custom@_here_
  - _self_

name: custom
_target_: urbanlab.models.custom.Custom
_recursive_: false
net:
  _target_: null  # such as mynet.Mine. Further arguments take a +, as +model.net.width=32
