"""The leaderboard: settings are chosen on validation rows, and then models are paired on the test rows."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import counted, listing
from urbanlab.methods.evaluation.intervals import interval
from urbanlab.methods.evaluation.paired import over_seeds, paired_differences
from urbanlab.methods.evaluation.resampling import effective_places
from urbanlab.methods.evaluation.scores import (
    RENAMED,
    in_a_sentence,
    lower_is_better,
    places_of,
    resampled_scores,
    salt_of,
)
from urbanlab.reports.comparison import Comparison, Order
from urbanlab.studies.compare.entries import Entry, by_validation, entries_by_model
from urbanlab.studies.compare.methods import comparison_methods
from urbanlab.studies.compare.results import Result, check_paired, finished_results


def compare(paths: Sequence[Path], score: str | None = None) -> Comparison:
    """Each path is a run, a sweep, or any folder of runs. Runs that differ only by seed are one entry."""
    results, notes = _tested_results(paths)
    score = RENAMED.get(score, score) if score else results[0].judged_by
    models = entries_by_model(results)
    every = [entry for own in models.values() for entry in own]
    if repeats := len(results) - sum(len(entry.results) for entry in every):
        notes.append(f"Left out for repeating another's settings and seed: {counted(repeats, 'run')}.")

    ranked = {model: by_validation(own, score) for model, own in models.items()}
    shown = slice(1 if len(models) > 1 else None)
    entries = [entry for model, own in ranked.items() for entry in (own[shown] if own else models[model])]
    order: Order = "none" if None in ranked.values() else "val" if len(entries) > len(models) else "test"

    frames = _paired_rows([result for entry in entries for result in entry.results])
    places = places_of(next(iter(frames.values())))
    worth, draws, seeds, rows = effective_places(places), {}, {}, []
    for at, entry in enumerate(entries):
        salt = salt_of(frames[entry.results[0].folder.path])
        paired = [_draws(result, frames, score, salt, paired=True) for result in entry.results]
        alone = paired
        if not results[0].about["classes"]:
            alone = [_draws(result, frames, score, salt, paired=False) for result in entry.results]
        draws[entry.name], seeds[entry.name] = over_seeds(paired, at), [each[0] for each in paired]
        ends = interval(score, over_seeds(alone, at), worth, seeds[entry.name])
        rows.append(_row(entry, draws[entry.name][0], ends, score))
    board = pd.DataFrame(rows)
    if order == "test":
        board = board.sort_values("mean", ascending=lower_is_better(score), kind="stable", ignore_index=True)

    differences = None
    if len(board) > 1:
        in_order = {name: draws[name] for name in board["model"]}
        differences = paired_differences(
            in_order, worth, seeds, first_only=order == "val", roots=score == "rmse"
        )
        if board["low"].isna().all():
            differences = differences.assign(low=np.nan, high=np.nan, distinct=False)
    settings = [
        (entry.name, len(entry.results), entry.mean("val", score), entry is own[0])
        for own in ranked.values()
        if own and len(own) > 1
        for entry in own
    ]
    pairs = "the best against every other" if order == "val" else "all pairs"
    tested = None if board["low"].isna().all() else pairs * (len(board) > 1)
    units, name = len(pd.unique(places)), in_a_sentence(score)
    return Comparison(
        target=results[0].about["target"],
        methods=comparison_methods(entries, len(settings), name, units, tested),
        data=results[0].about["name"],
        score=score,
        places=units,
        leaderboard=board,
        order=order,
        settings=pd.DataFrame(settings, columns=["model", "seeds", "val", "chosen"]),
        differences=differences,
        notes=notes,
        notice=" ".join(dict.fromkeys(filter(None, (each.metrics["notice"] for each in results)))) or None,
    )


def _tested_results(paths: Sequence[Path]) -> tuple[list[Result], list[str]]:
    results, waiting = finished_results(paths)
    notes = [f"Left out, because they have not finished: {listing(waiting)}."] if waiting else []
    tested = [result for result in results if {"test_intervals", "test_size"} & result.metrics.keys()]
    if untested := [result.folder.path.name for result in results if result not in tested]:
        notes.append(f"Left out, because they predict no test rows: {listing(untested)}.")
    if not tested:
        raise UserError(f"{listing(paths)} holds no finished run with test predictions.")
    check_paired(tested)
    return tested, notes


def _paired_rows(results: Sequence[Result]) -> dict[Path, pd.DataFrame]:
    """Each run's test rows, all resampled in the largest units that any of the runs knows."""
    frames = {result.folder.path: result.test_rows() for result in results}
    coarsest = min(frames.values(), key=lambda frame: len(pd.unique(places_of(frame))))
    kind = str if results[0].about["classes"] else np.float32
    targets = [frames[result.folder.path]["target"].astype(kind) for result in results]
    for result, target in zip(results, targets, strict=True):
        if not target.equals(targets[0]):
            raise UserError(
                f"The test rows in the predictions.csv of {results[0].folder.path} and {result.folder.path} "
                "are not the same, or not in the same order. Put back the file that was changed."
            )
    return {path: frame.assign(block=places_of(coarsest)) for path, frame in frames.items()}


def _draws(
    result: Result, frames: dict[Path, pd.DataFrame], score: str, salt: int, paired: bool
) -> np.ndarray:
    draws = resampled_scores(frames[result.folder.path], *result.task, salt, paired)
    if score not in draws:
        raise unknown("score", score, draws)
    if np.isnan(draws[score][0]):
        raise UserError(f"These test rows do not define {score}. Give another score=.")
    return draws[score]


def _row(entry: Entry, mean: float, ends: tuple[float, float], score: str) -> dict[str, object]:
    metrics = [result.metrics for result in entry.results]
    return {
        "model": entry.name,
        "seeds": len(metrics),
        "mean": mean,
        "low": ends[0],
        "high": ends[1],
        "train_seconds": np.mean([each["times"]["train_seconds"] for each in metrics]),
        "size_mb": np.mean([each["size_mb"] for each in metrics]),
        "val": entry.mean("val", score),
    }
