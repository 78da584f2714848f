defaults:
  - /model/acgan@_here_
  - _self_
