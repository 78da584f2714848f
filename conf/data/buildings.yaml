defaults:
  - /signature/urbanlab.data.buildings.BuildingsDataModule@_here_
  - _self_

name: buildings
_target_: urbanlab.data.buildings.BuildingsDataModule
