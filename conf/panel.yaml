# Join publishers' tables into one panel of places and periods, and audit it.
#   urbanlab panel
#   urbanlab panel files=yearbook_folder
#   urbanlab panel recipe=panel.yaml
defaults:
  - /signature/urbanlab.api.panel.panel@_here_
  - _self_
