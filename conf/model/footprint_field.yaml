defaults:
  - /signature/urbanlab.models.footprint_field.FootprintField@_here_
  - _self_

name: footprint_field
_target_: urbanlab.models.footprint_field.FootprintField
