"""Do generated rows help my model?"""

import logging
from dataclasses import replace
from typing import Any

import pandas as pd

from urbanlab.config.building import Node
from urbanlab.core.checks import check_choice
from urbanlab.core.errors import UserError
from urbanlab.core.files import write_json
from urbanlab.core.spec import DataSpec
from urbanlab.data.base import PlacesDataModule
from urbanlab.data.located import Located
from urbanlab.data.places import Places
from urbanlab.methods.evaluation.scores import RENAMED
from urbanlab.models.adversarial import AdversarialModel
from urbanlab.models.classifier import GradientClassifier
from urbanlab.runs.about import describe_data
from urbanlab.runs.catalogue import build_model, model_class
from urbanlab.runs.extras.generator import skipped_sentences
from urbanlab.runs.extras.preview import sample_preview
from urbanlab.runs.fitting.fit import check_job
from urbanlab.runs.fitting.ranks import slurm_tasks
from urbanlab.runs.fitting.training import Fits, on_every_row, rehearse
from urbanlab.runs.fitting.workers import Workers
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.job import Job
from urbanlab.runs.results.record import record_run
from urbanlab.runs.results.tracking import tracked
from urbanlab.studies.augment import gains, quality
from urbanlab.studies.augment.options import AugmentOptions
from urbanlab.studies.augment.report import write_report
from urbanlab.studies.augment.result import Augmentation, Procedure
from urbanlab.studies.augment.stages import Stages
from urbanlab.studies.augment.verdict import Verdict
from urbanlab.tables.features.decoding import labelled
from urbanlab.tasks import task_of

log = logging.getLogger(__name__)


def augment(
    data: PlacesDataModule,
    job: Job,
    options: AugmentOptions,
    folder: RunFolder,
    workers: Workers,
    caveat: str | None = None,
) -> Augmentation:
    """Run the stages on each split. The folder becomes a run of the augmented model."""
    _check(data, job, options)
    score = _score(data, options)
    if isinstance(data.places, Located):  # generated rows lie nowhere, and so have no neighbours
        data = PlacesDataModule(
            data.plan, Places(replace(data.dataset, location=None), data.places.rare_event)
        )
    describe_data(data.places, data.splits, folder.path)
    rehearse(data, job)
    with tracked(folder) as tracker:
        names = [f"fold-{n}" for n in range(len(data.splits))] if len(data.splits) > 1 else ["stages"]
        folds = [
            Stages(fold, replace(job, tracker=tracker), options, folder / name, workers=workers)
            for fold, name in zip(data.folds(), names, strict=True)
        ]
        with workers.sharing(folds[0].data, job):
            predictions = pd.concat(map(_predictions, folds), ignore_index=True)
        final, fits = _final(folds)
        result = _measured(folds, final, predictions, score)
        metrics = record_run(data, fits, job, folder.path, caveat)
        write_json(metrics | {"augmentation": result.summary}, folder / "metrics.json")
        result.write(folder.path, metrics["source"], metrics["notice"])
        write_report(result, folder.path)
    return result


def _check(data: PlacesDataModule, job: Job, options: AugmentOptions) -> None:
    if slurm_tasks() > 1:
        raise UserError(
            "augment runs as one SLURM task. For several devices on its node, give trainer.devices."
        )
    for role, model in {"model": job.model, "judge": options.judge_model}.items():
        if model:
            _check_predictor(role, model)
    # Building the generator for the smallest of tables checks its options.
    build_model(options.generator, DataSpec(1, 2, ("0", "1")))
    check_job(data, replace(job, model=options.generator))
    if not all(len(split.test) or len(split.val) for split in data.splits):
        raise UserError("augment needs held-out rows to measure the gain on, so split.val must be above 0.")


def _check_predictor(role: str, model: Node) -> None:
    kind = model_class(model)
    if not kind.predicts or kind.view != "table":
        hint = " The generator is chosen with generator=." if issubclass(kind, AdversarialModel) else ""
        raise UserError(
            f"{role}={model['name']}: augment needs a model that predicts from a table there.{hint}"
        )


def _score(data: PlacesDataModule, options: AugmentOptions) -> str:
    """The score that decides."""
    target = data.dataset.target
    assert target
    if options.score is None:
        spec = DataSpec(1, 1, target.classes, rare_event=data.places.rare_event)
        return task_of(spec).judged_by
    score = RENAMED.get(options.score, options.score)
    check_choice("score", score, gains.possible_scores(target.classes, target.ordered))
    return score


def _predictions(stages: Stages) -> pd.DataFrame:
    frame = gains.held_out_predictions(stages.methods(), stages.data.places, stages.held_out)
    return frame if stages.split.fold is None else frame.assign(fold=stages.split.fold)


def _final(folds: list[Stages]) -> tuple[list[Stages], Fits]:
    """The stages whose rows and models are handed over. `split=all` makes them again from every row."""
    first = folds[0]
    if not (first.data.plan.refit and len(folds) == 1):
        return folds, Fits([fold.split for fold in folds], [fold.augmented for fold in folds])
    job, folder = replace(first.job, refit=True), first.folder.with_name("refit")
    refit = Stages(on_every_row(first.data), job, first.options, folder, first.augmented)
    return [refit], Fits([refit.split], [refit.augmented], (first.split, first.augmented))


def _measured(
    folds: list[Stages], final: list[Stages], predictions: pd.DataFrame, score: str
) -> Augmentation:
    first, options, target = folds[0], folds[0].options, folds[0].target
    # A method that some fold could not run is not compared.
    predictions = predictions.drop(
        columns=[name for name in gains.METHODS if name in predictions and predictions[name].hasnans]
    )
    nearest = pd.concat(map(quality.distances, folds), ignore_index=True)
    table = quality.class_table(folds, nearest)
    notes = [
        sentence if len(final) == 1 else f"Fold {fold.split.fold}: {sentence}"
        for fold in final
        for sentence in skipped_sentences(fold.skipped_classes, fold.strata)
    ]
    if target.classes and "class_weights" in options.baselines and "class_weights" not in predictions:
        notes.append(f"model={first.job.name} takes no class weights, so they are not compared.")
    for note in notes:
        log.warning(note)
    scores = gains.shown_scores(score, target.classes, target.ordered)
    verdict = Verdict(
        gains.gains([predictions], scores, target.classes, target.ordered).set_index("method"),
        scores,
        gains.recalls(predictions, target.classes, table["training_rows"].tolist())
        if target.classes
        else None,
        rows=len(predictions),
        side="test" if len(first.split.test) else "validation",
        added=bool(table["added"].any()),
        every_row_tested=len(folds) > 1,
        no_longer="longer" in options.baselines and not any(fold.longer for fold in folds),
    )
    soft = first.kept.soft is not None and issubclass(model_class(first.job.model), GradientClassifier)
    judge = None if first.judges_itself else options.judge_model
    procedure = Procedure(
        options.generator,
        judge,
        options.filter,
        options.mix,
        len(folds),
        soft,
        bool(target.classes),
        target.ordered,
    )
    return Augmentation(
        generated=pd.concat([_generated(fold) for fold in final], ignore_index=True),
        predictions=predictions,
        verdict=verdict,
        classes=table,
        quality=quality.quality(table, predictions, target.classes),
        distances=nearest,
        preview=_preview(first),
        procedure=procedure,
        notes=notes,
    )


def _generated(stages: Stages) -> pd.DataFrame:
    columns: dict[str, object] = {"target": stages.strata.labels(stages.kept.target)}
    if stages.split.fold is not None:
        columns["fold"] = stages.split.fold
    return stages.data.dataset.marked(labelled(stages.kept.indicators, **columns))


def _preview(stages: Stages) -> dict[str, Any]:
    generator = stages.generator
    real, made = (
        (generator.transform(rows.indicators), rows.target) for rows in (stages.training, stages.kept)
    )
    return sample_preview(generator.task.spec, stages.strata, real, made)
