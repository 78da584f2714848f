defaults:
  - /signature/urbanlab.models.lstm.LSTM@_here_
  - _self_

name: lstm
_target_: urbanlab.models.lstm.LSTM
