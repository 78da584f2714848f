"""One run's fits: one for each split, or a pilot and a refit."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from urbanlab.data.base import PlacesDataModule
from urbanlab.runs.fitted import Fitted
from urbanlab.runs.fitting.fit import fit_split, train_model
from urbanlab.runs.folder import Rehearsed
from urbanlab.runs.job import Job
from urbanlab.tables.splits import Split

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fits:
    splits: list[Split]
    models: list[Fitted]
    pilot: tuple[Split, Fitted] | None = None
    """Before a refit on every row: the fit that held validation rows out."""
    second: Sequence[tuple[Split, Fitted]] = ()
    """The fits that give a located run's second score, and predict nothing else."""

    @property
    def pairs(self) -> list[tuple[Split, Fitted]]:
        return list(zip(self.splits, self.models, strict=True))

    @property
    def validated(self) -> list[tuple[Split, Fitted]]:
        pairs = [self.pilot] if self.pilot else self.pairs
        return [(split, fitted) for split, fitted in pairs if len(split.val)]


def rehearse(data: PlacesDataModule, job: Job) -> None:
    """Under `fast_dev_run`, train on a few batches and end the job with no result."""
    if job.trainer.further.get("fast_dev_run"):
        train_model(data, job, None)
        log.warning("fast_dev_run: model=%s trained without an error. No run is saved.", job.name)
        raise Rehearsed


def fit_splits(data: PlacesDataModule, job: Job, folder: Path, predicts: bool) -> Fits:
    """A model that `predicts` no target has nothing to learn from a pilot."""
    if len(data.splits) > 1:
        fits = [fit_split(data.on(split), job, folder / f"fold-{n}") for n, split in enumerate(data.splits)]
        return Fits(data.splits, fits)
    split = data.split
    if not (data.plan.refit and len(split.val)):
        return Fits([split], [fit_split(data, job, folder / "model")])
    whole = on_every_row(data)
    if not predicts:
        return Fits([whole.split], [fit_split(whole, job, folder / "model")])
    pilot = fit_split(data, job, folder / "pilot")
    refit = fit_split(whole, after_pilot(job, pilot), folder / "model", pilot.calibration)
    return Fits([whole.split], [refit], (split, pilot))


def on_every_row(data: PlacesDataModule) -> PlacesDataModule:
    return data.on(replace(data.split, train=data.dataset.usable, val=data.split.val[:0]))


def after_pilot(job: Job, pilot: Fitted) -> Job:
    """The job of a refit."""
    return replace(ending_like(job, pilot), refit=True)


def ending_like(job: Job, fitted: Fitted) -> Job:
    """Where a callback ended that fit early, the job ends as early."""
    history = fitted.history
    epochs = len(history["epochs"]) if history.get("stopped") else job.trainer.max_epochs
    return replace(job, trainer=replace(job.trainer, max_epochs=epochs))
