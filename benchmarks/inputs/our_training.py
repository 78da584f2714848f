"""Our models' speed in training, through Lightning, as `train` runs it."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from urbanlab.config import node
from urbanlab.core.files import read_json
from urbanlab.data.base import PlacesDataModule
from urbanlab.runs.catalogue import build_data
from urbanlab.runs.fitted import HISTORY
from urbanlab.runs.fitting.fit import train_model
from urbanlab.runs.job import Job, TrainerOptions


def simulated(name: str) -> PlacesDataModule:
    """That data set, with no validation rows: the plain loop scores none either."""
    data = build_data(node("data", name), node("split", "holdout"))
    return data.on(replace(data.split, val=data.split.val[:0]))


def our_rate(
    data: PlacesDataModule, model: str, epochs: int, device: str = "cpu", **options: object
) -> float:
    """Rows a second over a whole short run."""
    job = Job(node("model", model) | {"epochs": epochs} | options, trainer=TrainerOptions(device))
    with TemporaryDirectory() as folder:
        train_model(data, job, Path(folder))
        history = read_json(Path(folder, HISTORY))
    return epochs * history["rows_per_epoch"] / history["seconds"]
