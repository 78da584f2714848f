"""The runs that `predict` and `compare` make for themselves when they are given none."""

from pathlib import Path

from urbanlab.cli.arguments import parse
from urbanlab.cli.compose import compose_job
from urbanlab.cli.job import run_job
from urbanlab.runs.folder import RunFolder


def example_run(model: str, folder: RunFolder) -> Path:
    """That model, trained on the simulated counties inside `folder`."""
    path = folder / f"simulated_{model}"
    run_job("train", compose_job(parse("train", [f"model={model}", "data=county5"])), path, alone=False)
    return path
