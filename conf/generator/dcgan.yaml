defaults:
  - /model/dcgan@_here_
  - _self_
