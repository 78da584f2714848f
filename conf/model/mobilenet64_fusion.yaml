defaults:
  - /shared/mobilenet@_here_
  - _self_

name: mobilenet64_fusion
_target_: urbanlab.models.mobilenet.MobileNet64Fusion
hidden: [200, 200]
dropout: 0.5
