# Any other argument of Lightning's Trainer takes a +, as +trainer.profiler=simple.
defaults:
  - /signature/urbanlab.runs.job.TrainerOptions@_here_
