# @package hydra
# A dir that is set here stands for output_dir.
run:
  dir: ""
sweep:
  dir: ""
  subdir: .
