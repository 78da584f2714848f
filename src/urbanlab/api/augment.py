"""`urbanlab.augment`: generate rows, train with them, and measure the gain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from urbanlab.api.choices import Choice
from urbanlab.api.run import Run
from urbanlab.api.training import Training
from urbanlab.runs.fitting.workers import Workers
from urbanlab.runs.job import Job
from urbanlab.studies.augment.options import AugmentOptions
from urbanlab.tables.source import TableSource


@dataclass(frozen=True, eq=False)
class Augmented:
    run: Run
    """The model that was trained with the generated rows."""
    generated: pd.DataFrame
    gains: pd.DataFrame
    verdict: str
    findings: list[str]
    """The other scores, the rare classes, the baselines, and what the GAN itself adds."""


def augment(
    table: TableSource,
    target: str,
    *,
    model: Any = None,
    generator: Choice | None = None,
    score: str | None = AugmentOptions.score,
    mix: Literal["root", "equal", "balanced", "large"] = AugmentOptions.mix,
    amount: float | None = AugmentOptions.amount,
    filter: Literal["soft", "relabel", "drop", "none"] = AugmentOptions.filter,
    judge: str | None = AugmentOptions.judge,
    updates: float | None = AugmentOptions.updates,
    baselines: Sequence[str] = AugmentOptions.baselines,
    gan_train: bool = AugmentOptions.gan_train,
    split: Choice | None = None,
    trainer: Choice | None = None,
    callbacks: Choice | list[Any] | None = None,
    logger: Choice | None = None,
    seed: int = 0,
    output_dir: str | Path | None = None,
    levels: int | None = None,
    binning: Literal["quantile", "width", "log"] | None = None,
    ordered: bool | Sequence[object] | None = None,
    rare_event: bool | None = None,
    id: str | bool | None = None,
    time: str | None = None,
    drop: Sequence[str] | None = None,
    keep: Sequence[str] | None = None,
    categories: Sequence[str] | None = None,
    themes: str | Path | Mapping[str, Sequence[str]] | None = None,
    coordinates: Sequence[str] | bool | None = None,
    boundaries: TableSource | None = None,
    boundaries_id: str | None = None,
    region: str | bool | None = None,
    sheet: str | int | None = None,
    header: int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    sep: str | None = None,
    missing: Sequence[float | str] | None = None,
    keep_rows: bool | None = None,
) -> Augmented:
    """Generate rows, train again with them, and measure whether that helps.

    Parameters
    ----------
    table, target
        The rows, and their column of classes or numbers, as for `urbanlab.fit`.
    model : str, dict, network or estimator, optional
        As for `urbanlab.fit`, but `cnn_custom` by default.
    generator : str or dict, optional
        `dcgan` or `acgan`, perhaps with options. By default `dcgan`.
    score, mix, amount, filter, judge, updates, baselines, gan_train
        How rows are drawn, labelled and compared, as in `urbanlab.studies.augment.options.AugmentOptions`.
    split, trainer, callbacks, logger, seed, output_dir
        As for `urbanlab.fit`. The trainer's options hold for every stage.
    levels, binning, ordered, rare_event, id, time, drop, keep, categories, themes
        The columns' parts, as for `urbanlab.fit`.
    coordinates, boundaries, boundaries_id, region
        For `split="regions"`. Generated rows lie nowhere, so no model here sees its neighbours.
    sheet, header, encoding, decimal, sep, missing, keep_rows
        How the file is read, as in `urbanlab.read`.

    Returns
    -------
    Augmented
        With `generated`, `gains`, `verdict`, `findings`, and the augmented model's `run`.

    Examples
    --------
    >>> import urbanlab
    >>> from urbanlab.tables.examples.towns import simulated_towns
    >>> quick = {"generator": {"steps": 5}, "judge": None, "baselines": [], "gan_train": False}
    >>> result = urbanlab.augment(simulated_towns(), "gdp", levels=3, model="pnn", **quick)
    >>> list(result.generated)
    ['people', 'wage', 'coast', 'target']
    """
    training = Training.of("augment", locals(), usual_model="cnn_custom")
    options = AugmentOptions.of(training.config)
    with Workers.started(Job.of(training.config)) as workers, training.started() as (data, job, folder):
        from urbanlab.studies.augment import study

        result = study.augment(data, job, options, folder, workers)
    run = training.run
    return Augmented(
        run, run.typed(result.generated), result.gains, result.verdict.lead, result.verdict.findings
    )
