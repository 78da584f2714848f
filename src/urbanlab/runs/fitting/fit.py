"""Fitting one model on one split, in a folder of its own."""

import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from lightning import Callback

from urbanlab.core.errors import UserError
from urbanlab.core.settings import Settings, defaults
from urbanlab.core.wording import listing
from urbanlab.data.base import PlacesDataModule
from urbanlab.methods.evaluation.calibration import fit_temperature
from urbanlab.methods.thinning import thinned
from urbanlab.runs.catalogue import build_model, model_class
from urbanlab.runs.fitted import FITTED, HISTORY, Fitted
from urbanlab.runs.fitting.callbacks import Checkpoints, History, Reseed
from urbanlab.runs.fitting.hardware import devices_of, inference_device
from urbanlab.runs.fitting.progress import ProgressBar
from urbanlab.runs.fitting.ranks import is_writer
from urbanlab.runs.fitting.trainer import run_trainer
from urbanlab.tables.splits import Split

log = logging.getLogger(__name__)

CHECKPOINT = "last.ckpt"
_FEW_ROWS, _SAMPLE = 5, 4000


@dataclass(frozen=True)
class Job:
    """What to fit, and how: one file each of `conf/model` and `conf/trainer`."""

    model: Settings
    seed: int = 0
    trainer: Settings = field(default_factory=lambda: defaults("trainer", "default"))
    logger: Any = None
    """A Lightning logger for the learning curves."""

    def check(self, data: PlacesDataModule) -> None:
        name, kind = self.model["name"], model_class(self.model)
        if kind.view not in data.views:
            raise UserError(f"model={name} reads maps of buildings, so it needs data=buildings.")
        kind.check(name, data.dataset)
        devices_of(self.trainer)


def fit_split(
    data: PlacesDataModule, split: Split, job: Job, folder: Path, temperature: float = 1.0
) -> Fitted:
    """Train, or go on from the folder's checkpoint, or load the fit that the folder already holds.

    `temperature` serves where there are no validation rows to fit one on.
    """
    device = inference_device(job.trainer)
    if (folder / FITTED).exists():
        return Fitted.load(folder, device)
    job.check(data)
    transform = data.fit_transform(split, job.model["scaling"])
    data.use(transform, model_class(job.model).view)
    spec = data.train_on(split)
    if rare := [
        name for name, count in zip(spec.classes, spec.class_counts, strict=True) if count < _FEW_ROWS
    ]:
        log.warning(
            "With under %d training rows, a class is learned poorly: %s.",
            _FEW_ROWS,
            listing(f"class {name}" for name in rare),
        )

    torch.manual_seed(job.seed)
    model = build_model(job.model, spec)
    data.batch_size, data.seed = model.batch_size, job.seed
    callbacks: list[Callback] = [
        Reseed(job.seed),
        History(folder / HISTORY, model.keep_best, folder.name),
        Checkpoints(folder / CHECKPOINT),
    ]
    if log.isEnabledFor(logging.INFO):
        stage = "" if folder.name == "model" else f", {folder.name}"
        callbacks.append(ProgressBar(f"{job.model['name']}, seed {job.seed}{stage}"))
    run_trainer(model, data, job.trainer, callbacks, job.logger, folder / CHECKPOINT)

    typical = data.rows.features[thinned(split.train, _SAMPLE)].median(dim=0).values.tolist()
    fitted = Fitted(model.to(device).eval(), job.model, transform, typical, temperature, folder)
    if is_writer():
        if model.calibrate and len(split.val) and data.dataset.target:
            fitted.temperature = fit_temperature(
                fitted.outputs(data, split.val), data.dataset.target.codes[split.val]
            )
        fitted.save()
        (folder / CHECKPOINT).unlink(missing_ok=True)
    return fitted
