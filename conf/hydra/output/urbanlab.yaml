# @package hydra
# Hydra writes no files of its own. A dir that is set here stands for output_dir.
run:
  dir: ""
sweep:
  dir: ""
  subdir: .
output_subdir: null
