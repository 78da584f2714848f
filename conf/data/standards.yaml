defaults:
  - /signature/urbanlab.data.standards.StandardsDataModule@_here_
  - _self_

name: standards
_target_: urbanlab.data.standards.StandardsDataModule
