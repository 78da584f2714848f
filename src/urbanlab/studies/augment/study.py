"""Do generated rows help my rare classes?"""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.files import write_json
from urbanlab.core.settings import Settings
from urbanlab.data.base import PlacesDataModule
from urbanlab.models.generative import barren_sentences
from urbanlab.models.portrait import portrait
from urbanlab.reports.augment import METHODS, Augmentation, write_augmentation
from urbanlab.runs.catalogue import build_data
from urbanlab.runs.fitting.fit import Job
from urbanlab.runs.fitting.ranks import slurm_tasks
from urbanlab.runs.fitting.training import Fits, describe_data
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.results.record import record_run
from urbanlab.runs.results.tracking import tracked
from urbanlab.studies.augment import evidence
from urbanlab.studies.augment.options import AugmentOptions
from urbanlab.studies.augment.rows import target_of
from urbanlab.studies.augment.stages import Stages
from urbanlab.tables.features.decoding import labelled
from urbanlab.tables.splits import Split

log = logging.getLogger(__name__)


def augment(settings: Settings, folder: RunFolder) -> Augmentation:
    """`settings` has the shape of `conf/augment.yaml`. The folder becomes a run of the augmented model."""
    if slurm_tasks() > 1:
        raise UserError(
            "augment runs as one SLURM task. For several devices on its node, give trainer.devices."
        )
    options, job = AugmentOptions.of(settings), Job(settings["model"], settings["seed"], settings["trainer"])
    data = build_data(settings["data"], settings["split"])
    job.check(data)
    splits = data.splits()
    if not all(len(split.test) or len(split.val) for split in splits):
        raise UserError("augment needs held-out rows to measure the gain on, so split.val must be above 0.")
    describe_data(data, folder.path)
    with tracked(folder) as logger:
        folds = _stages(data, splits, replace(job, logger=logger), options, folder.path)
        predictions = pd.concat(map(evidence.predictions_by_method, folds), ignore_index=True)
        final, fits = _final(folds)
        result = _measured(folds, final, predictions)
        metrics = record_run(data, fits, job, folder.path, settings["caveat"])
        write_json(metrics | {"augmentation": result.summary}, folder / "metrics.json")
        write_augmentation(result, folder.path)
    return result


def _stages(
    data: PlacesDataModule, splits: list[Split], job: Job, options: AugmentOptions, folder: Path
) -> list[Stages]:
    names = [f"fold-{number}" for number in range(len(splits))] if len(splits) > 1 else ["stages"]
    return [
        Stages(data, split, job, options, folder / name) for split, name in zip(splits, names, strict=True)
    ]


def _final(folds: list[Stages]) -> tuple[list[Stages], Fits]:
    """The stages whose rows and models are handed over. `split=all` makes them again from every row."""
    first = folds[0]
    if not (first.data.plan and first.data.plan.refit and len(folds) == 1):
        return folds, Fits([fold.split for fold in folds], [fold.augmented for fold in folds])
    whole = replace(first.split, train=first.data.dataset.usable, val=first.split.val[:0])
    refit = replace(
        first, split=whole, folder=first.folder.with_name("refit"), temperature=first.augmented.temperature
    )
    return [refit], Fits([whole], [refit.augmented], (first.split, first.augmented))


def _measured(folds: list[Stages], final: list[Stages], predictions: pd.DataFrame) -> Augmentation:
    first = folds[0]
    classes = target_of(first.data.dataset).classes
    # A method that some fold could not run is not compared.
    predictions = predictions.drop(
        columns=[name for name in METHODS if name in predictions and predictions[name].hasnans]
    )
    compared = [name for name in METHODS if name in predictions and name != "gan_train"]
    nearest = pd.concat(map(evidence.distances, folds), ignore_index=True)
    table = evidence.class_table([evidence.by_class(fold) for fold in folds], nearest, classes)
    notes = [
        sentence if len(final) == 1 else f"Fold {fold.split.fold}: {sentence}"
        for fold in final
        for sentence in barren_sentences(fold.barren, classes)
    ]
    if "class_weights" in first.options.baselines and "class_weights" not in predictions:
        notes.append(f"model={first.job.model['name']} takes no class weights, so they are not compared.")
    for note in notes:
        log.warning(note)
    return Augmentation(
        generated=pd.concat([_generated(fold) for fold in final], ignore_index=True),
        predictions=predictions,
        gains=evidence.gains([predictions], compared, classes),
        classes=table,
        quality=evidence.quality(table, predictions),
        distances=nearest,
        portrait=_portrait(first),
        procedure={
            "generator": first.options.generator["name"],
            "judge": first.judge.settings["name"],
            "filter": first.options.filter,
            "mix": first.options.mix,
            "folds": len(folds),
            "side": "test" if len(first.split.test) else "validation",
        },
        notes=notes,
    )


def _generated(stages: Stages) -> pd.DataFrame:
    dataset = stages.data.dataset
    columns: dict[str, object] = {
        "target": np.array(target_of(dataset).classes, dtype=object)[stages.kept.codes]
    }
    if stages.split.fold is not None:
        columns["fold"] = stages.split.fold
    return dataset.marked(labelled(stages.kept.indicators, **columns))


def _portrait(stages: Stages) -> dict[str, Any]:
    dataset, generator, train = stages.data.dataset, stages.generator, stages.split.train
    real, made = (
        generator.transform(rows) for rows in (dataset.indicators.iloc[train], stages.kept.indicators)
    )
    return portrait(generator.model.spec, real, target_of(dataset).codes[train], made, stages.kept.codes)
