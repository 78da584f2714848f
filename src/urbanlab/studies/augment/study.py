"""Do generated rows help my rare classes?"""

import logging
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.config.building import Node
from urbanlab.core.errors import UserError
from urbanlab.core.files import write_json
from urbanlab.core.spec import DataSpec
from urbanlab.data.base import PlacesDataModule
from urbanlab.data.located import Located
from urbanlab.data.places import Places
from urbanlab.models.adversarial import AdversarialModel
from urbanlab.runs.about import describe_data
from urbanlab.runs.catalogue import build_model, model_class
from urbanlab.runs.extras.generator import skipped_sentences
from urbanlab.runs.extras.preview import sample_preview
from urbanlab.runs.fitting.fit import check_job
from urbanlab.runs.fitting.ranks import slurm_tasks
from urbanlab.runs.fitting.training import Fits, after_pilot, on_every_row, rehearse
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.job import Job
from urbanlab.runs.results.record import record_run
from urbanlab.runs.results.tracking import tracked
from urbanlab.studies.augment import evidence
from urbanlab.studies.augment.options import AugmentOptions
from urbanlab.studies.augment.report import METHODS, Augmentation, write_augmentation
from urbanlab.studies.augment.rows import target_of
from urbanlab.studies.augment.stages import Stages
from urbanlab.tables.features.decoding import labelled

log = logging.getLogger(__name__)


def augment(
    data: PlacesDataModule, job: Job, options: AugmentOptions, folder: RunFolder, caveat: str | None = None
) -> Augmentation:
    """Run the stages on each split. The folder becomes a run of the augmented model."""
    _check(data, job, options)
    if isinstance(data.places, Located):  # generated rows lie nowhere, and so have no neighbours
        data = PlacesDataModule(
            data.plan, Places(replace(data.dataset, location=None), data.places.rare_event)
        )
    describe_data(data.places, data.splits, folder.path)
    rehearse(data, job)
    with tracked(folder) as tracker:
        names = [f"fold-{n}" for n in range(len(data.splits))] if len(data.splits) > 1 else ["stages"]
        folds = [
            Stages(fold, replace(job, tracker=tracker), options, folder / name)
            for fold, name in zip(data.folds(), names, strict=True)
        ]
        predictions = pd.concat(map(evidence.predictions_by_method, folds), ignore_index=True)
        final, fits = _final(folds)
        result = _measured(folds, final, predictions)
        metrics = record_run(data, fits, job, folder.path, caveat)
        write_json(metrics | {"augmentation": result.summary}, folder / "metrics.json")
        write_augmentation(result, folder.path)
    return result


def _check(data: PlacesDataModule, job: Job, options: AugmentOptions) -> None:
    if slurm_tasks() > 1:
        raise UserError(
            "augment runs as one SLURM task. For several devices on its node, give trainer.devices."
        )
    for role, model in {"model": job.model, "judge": options.judge_model}.items():
        if model:
            _check_classifier(role, model)
    # Building the generator for the smallest of tables checks its options.
    build_model(options.generator, DataSpec(1, 2, ("0", "1")))
    check_job(data, replace(job, model=options.generator))
    if not all(len(split.test) or len(split.val) for split in data.splits):
        raise UserError("augment needs held-out rows to measure the gain on, so split.val must be above 0.")


def _check_classifier(role: str, model: Node) -> None:
    kind = model_class(model)
    if not kind.predicts or kind.view != "table":
        hint = " The generator is chosen with generator=." if issubclass(kind, AdversarialModel) else ""
        raise UserError(f"{role}={model['name']}: augment needs a classifier of tables there.{hint}")


def _final(folds: list[Stages]) -> tuple[list[Stages], Fits]:
    """The stages whose rows and models are handed over. `split=all` makes them again from every row."""
    first = folds[0]
    if not (first.data.plan.refit and len(folds) == 1):
        return folds, Fits([fold.split for fold in folds], [fold.augmented for fold in folds])
    job, folder = after_pilot(first.job, first.augmented), first.folder.with_name("refit")
    refit = Stages(on_every_row(first.data), job, first.options, folder, first.augmented.calibration)
    return [refit], Fits([refit.split], [refit.augmented], (first.split, first.augmented))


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
        for sentence in skipped_sentences(fold.skipped_classes, classes)
    ]
    if "class_weights" in first.options.baselines and "class_weights" not in predictions:
        notes.append(f"model={first.job.name} takes no class weights, so they are not compared.")
    for note in notes:
        log.warning(note)
    return Augmentation(
        generated=pd.concat([_generated(fold) for fold in final], ignore_index=True),
        predictions=predictions,
        gains=evidence.gains([predictions], compared, classes),
        classes=table,
        quality=evidence.quality(table, predictions),
        distances=nearest,
        preview=_preview(first),
        procedure={
            "generator": first.options.generator["name"],
            "judge": first.judge.node["name"],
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


def _preview(stages: Stages) -> dict[str, Any]:
    dataset, generator, train = stages.data.dataset, stages.generator, stages.split.train
    real, made = (
        generator.transform(rows) for rows in (dataset.indicators.iloc[train], stages.kept.indicators)
    )
    return sample_preview(generator.task.spec, real, target_of(dataset).codes[train], made, stages.kept.codes)
