"""Where SLURM starts several tasks for one job, they all train and only the first writes."""

import os


def slurm_tasks() -> int:
    return int(os.environ.get("SLURM_STEP_NUM_TASKS", 1))


def is_writer() -> bool:
    return slurm_tasks() == 1 or os.environ.get("SLURM_PROCID") == "0"
