"""Fitting one model on one split, in a folder of its own."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from urbanlab.core.errors import UserError
from urbanlab.core.spec import DataSpec
from urbanlab.core.wording import listing
from urbanlab.data.base import PlacesDataModule
from urbanlab.methods.sampling import subsample
from urbanlab.models.adversarial import AdversarialModel
from urbanlab.models.base import Model
from urbanlab.predictors.devices import GPU_ERRORS, device_name, warn_of_failure
from urbanlab.runs.catalogue import build_model, model_class
from urbanlab.runs.fitted import FITTED, Fitted
from urbanlab.runs.fitting.callbacks import BEST, CHECKPOINT
from urbanlab.runs.fitting.hardware import first_device, on_cpu, settled
from urbanlab.runs.fitting.ranks import is_writer, slurm_tasks
from urbanlab.runs.fitting.trainer import run_trainer
from urbanlab.runs.job import Job
from urbanlab.runs.trust import PICKLE, foreign_code
from urbanlab.tables.features.decoding import domains_of
from urbanlab.tasks import Calibration, Number, Supervised

log = logging.getLogger(__name__)

_FEW_ROWS, _SAMPLE = 5, 4000


def check_job(data: PlacesDataModule, job: Job) -> Job:
    """Say why the job cannot run on that data, or return it with the devices that it will get."""
    kind = model_class(job.model)
    if kind.view not in data.places.views:
        raise UserError(f"model={job.name} reads maps of buildings, so it needs data=buildings.")
    kind.check(job.name, data.dataset)
    return replace(job, trainer=settled(job.trainer, kind.uses_gpu))


def train_model(data: PlacesDataModule, job: Job, folder: Path | None) -> Model:
    """Build the job's model and train it. With a folder, it keeps checkpoints there to go on from."""
    job = check_job(data, job)
    kind, target = model_class(job.model), data.dataset.target
    scaling = kind.scaling_for(job.model.get("scaling"), bool(target and target.classes))
    data.feed, data.seed = replace(data.feed, scaling=scaling, neighbours=kind.uses_neighbours), job.seed
    spec = data.spec
    counts = zip(spec.classes, spec.class_counts, strict=True)
    if rare := [f"class {name}" for name, count in counts if count < _FEW_ROWS]:
        log.warning("With under %d training rows, a class is learned poorly: %s.", _FEW_ROWS, listing(rare))
    try:
        return _trained(data, spec, job, folder)
    except GPU_ERRORS as error:
        # SLURM's tasks could not agree to leave their GPUs.
        if job.trainer.accelerator == "cpu" or slurm_tasks() > 1:
            raise
        warn_of_failure(first_device(job.trainer), error)
    return _trained(data, spec, replace(job, trainer=on_cpu(job.trainer)), folder)


def _trained(data: PlacesDataModule, spec: DataSpec, job: Job, folder: Path | None) -> Model:
    torch.manual_seed(job.seed)
    model = build_model(job.model, spec)
    data.feed = model.feed
    run_trainer(model, data, job, folder)
    model.trained_on = device_name(first_device(job.trainer))
    return model.eval()


def fit_split(
    data: PlacesDataModule, job: Job, folder: Path, calibration: Calibration | None = None
) -> Fitted:
    """Train, or go on from the folder's checkpoint, or load the fit that the folder already holds.

    `calibration` serves where there are no validation rows to fit one on.
    """
    job = check_job(data, job)
    device = first_device(job.trainer)
    if fitted := _held(folder, job):
        fitted.predictor.to(device)
        # A fit of format 1 has a threshold only once its run has finished.
        if fitted.task.spec.rare_event and fitted.calibration.threshold is None:
            found = _calibration(fitted, data, temper=False) or calibration or Calibration()
            fitted.calibration = replace(fitted.calibration, threshold=found.threshold)
        return fitted
    model = train_model(data, job, folder)
    places, transform, train = data.places, data.transform, data.split.train
    sample = np.sort(places.features(transform, subsample(train, _SAMPLE)), axis=0)
    fitted = Fitted(
        model.predictor(), job.model, transform, sample[(len(sample) - 1) // 2], Calibration(), folder
    )
    fitted.predictor.to(device)
    if isinstance(model, AdversarialModel):
        used = [name for name in data.dataset.indicators if name in transform.indicators]
        fitted.domains = domains_of(data.dataset.indicators[used].iloc[train])
    if is_writer():
        fitted.calibration = _calibration(fitted, data, model.calibrate) or calibration or Calibration()
        if isinstance(fitted.task, Number) and not (len(data.split.val) or calibration):
            # Training errors are too small, so they correct only a part of a logarithm's bias.
            rows = replace(data.split, val=subsample(train, _SAMPLE))
            fitted.calibration = _calibration(fitted, data.on(rows), model.calibrate) or Calibration()
        fitted.save()
        fitted.predictor.to(device)
        for name in (CHECKPOINT, BEST):
            (folder / name).unlink(missing_ok=True)
    return fitted


def _held(folder: Path, job: Job) -> Fitted | None:
    """The finished fit in the folder. Code that the job itself names is trusted, and a pickle is not."""
    if not (folder / FITTED).exists() or (folder / PICKLE).exists():
        return None
    return Fitted.load(folder, allowed=foreign_code({"model": job.model}))


def _calibration(fitted: Fitted, data: PlacesDataModule, temper: bool) -> Calibration | None:
    task, target, rows = fitted.task, data.dataset.target, data.split.val
    if not (isinstance(task, Supervised) and target and len(rows)):
        return None
    return task.calibrate(fitted.outputs(data.places, rows), task.truth(target)[rows], temper)
