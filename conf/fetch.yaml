# Download the data of Xu, Chen and Chen (2023) from its authors' repository, and verify it.
#   urbanlab fetch dataset=county10
defaults:
  - /signature/urbanlab.cli.verbs.fetch.download@_here_
  - _self_

seed: 0  # not used
