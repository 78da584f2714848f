defaults:
  - /signature/urbanlab.data.table.TableDataModule@_here_
  - _self_

name: table
_target_: urbanlab.data.table.TableDataModule
