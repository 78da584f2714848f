"""The runs that `predict` and `compare` make for themselves when they are given none."""

from pathlib import Path

from urbanlab.cli.job import run_job
from urbanlab.config.composer import Composer
from urbanlab.runs.folder import RunFolder


def example_run(model: str, folder: RunFolder) -> Path:
    """That model, trained on the simulated counties inside `folder`."""
    path = folder / f"simulated_{model}"
    run_job("train", Composer("train").settings({"model": model, "data": "county5"}), path, alone=False)
    return path
