defaults:
  - /signature/urbanlab.data.competitiveness.CompetitivenessDataModule@_here_
  - _self_

_target_: urbanlab.data.competitiveness.CompetitivenessDataModule
