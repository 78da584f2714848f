"""Which of these models is really better? Answered from saved predictions, so it needs no torch."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError, absent, unknown
from urbanlab.core.files import read_json
from urbanlab.core.settings import flattened
from urbanlab.core.wording import counted, listing
from urbanlab.methods.evaluation.paired import over_seeds, paired_differences
from urbanlab.methods.evaluation.resampling import interval
from urbanlab.methods.evaluation.scores import lower_is_better, places_of, resampled_scores
from urbanlab.reports.comparison import Comparison
from urbanlab.runs.folder import CONFIG, RunFolder
from urbanlab.runs.sweep import SWEEP, SweepFolder
from urbanlab.tables.writing import read_csv


def compare(paths: Sequence[Path], score: str | None = None) -> Comparison:
    """Each path is a run, a sweep, or any folder of runs. Runs that differ only by seed are one entry."""
    runs, notes = _finished_runs(paths)
    metrics = {run.path: read_json(run / "metrics.json") for run in runs}
    if unscored := [run.path.name for run in runs if "test_intervals" not in metrics[run.path]]:
        runs = [run for run in runs if "test_intervals" in metrics[run.path]]
        notes.append(f"Left out, because they predict no test rows: {listing(unscored)}.")
    if not runs:
        raise UserError(f"{listing(paths)} holds no finished run with test predictions.")
    first = metrics[runs[0].path]
    for run in runs:
        for key, what, options in (("data_hash", "data", "data"), ("split_hash", "splits", "split")):
            if metrics[run.path][key] != first[key]:
                raise UserError(
                    f"{runs[0].path} and {run.path} have different {what}, so they cannot be paired. "
                    f"Train both with the same {options} options."
                )
    score = score or first["judged_by"]
    shared = [
        name for name in first["test_intervals"] if all(name in metrics[run.path]["test"] for run in runs)
    ]
    if score not in shared:
        raise unknown("score", score, shared)
    if first["test"][score] is None:
        raise UserError(f"These test rows do not define {score}. Give another score=.")

    about = read_json(runs[0] / "data.json")
    draws, rows, entries = {}, [], _entries(runs)
    if repeats := len(runs) - sum(map(len, entries.values())):
        notes.append(f"Left out for repeating another's settings and seed: {counted(repeats, 'run')}.")
    for salt, (name, seeds) in enumerate(entries.items()):
        tested = [read_csv(run / "predictions.csv").query("split == 'test'") for run in seeds]
        places = len(pd.unique(places_of(tested[0])))
        own = [metrics[run.path] for run in seeds]
        resampled = [resampled_scores(frame, about["classes"], about["ordered"])[score] for frame in tested]
        # Centred on the score that the run reports, which binning of probabilities may miss by a hair.
        centred = [each - each[0] + run["test"][score] for each, run in zip(resampled, own, strict=True)]
        draws[name] = over_seeds(centred, salt)
        low, high = interval(draws[name], places)
        seconds, size = np.mean([(run["times"]["train_seconds"], run["size_mb"]) for run in own], axis=0)
        rows.append((name, len(seeds), draws[name][0], low, high, seconds, size))
    board = pd.DataFrame(rows, columns=["model", "seeds", "mean", "low", "high", "train_seconds", "size_mb"])
    board = board.sort_values("mean", ascending=lower_is_better(score), kind="stable", ignore_index=True)
    ranked = {name: draws[name] for name in board["model"]}
    differences = paired_differences(ranked, places) if len(ranked) > 1 else None
    notices = dict.fromkeys(filter(None, (metrics[run.path]["notice"] for run in runs)))
    return Comparison(about["name"], score, places, board, differences, notes, " ".join(notices) or None)


def _finished_runs(paths: Sequence[Path]) -> tuple[list[RunFolder], list[str]]:
    found = {}
    waiting: list[str] = []
    for path in paths:
        if not path.is_dir():
            raise absent(path, "folder")
        if (path / SWEEP).exists():
            waiting += SweepFolder.open(path).unfinished
        for config in [path / CONFIG] if (path / CONFIG).exists() else sorted(path.glob(f"*/{CONFIG}")):
            run = RunFolder.open(config.parent)
            if run.verb not in {"train", "augment"}:
                continue
            if run.finished:
                found[run.path.resolve()] = run
            else:
                waiting.append(run.path.name)
    notes = (
        [f"Left out, because they have not finished: {listing(dict.fromkeys(waiting))}."] if waiting else []
    )
    return list(found.values()), notes


def _is_path(value: object) -> bool:
    return isinstance(value, str) and Path(value).is_absolute()


def _entries(runs: Sequence[RunFolder]) -> dict[str, list[RunFolder]]:
    """Named by the model, and by the options that set its runs apart."""
    by_model = defaultdict(list)
    for run in runs:
        name = run.settings["model"]["name"]
        by_model[name if run.verb == "train" else f"{name} ({run.verb})"].append(run)
    entries: dict[str, dict[int, RunFolder]] = defaultdict(dict)
    for model, own in by_model.items():
        options = [flattened(run.settings) for run in own]
        keys = [
            key
            for key in options[0]
            if key != "seed" and not key.startswith(("split.", "logger.")) and not _is_path(options[0][key])
        ]
        varying = [key for key in keys if any(other.get(key) != options[0][key] for other in options)]
        for run, values in zip(own, options, strict=True):
            name = " ".join([model, *(f"{key.removeprefix('model.')}={values.get(key)}" for key in varying)])
            entries[name][values["seed"]] = run
    return {name: list(seeds.values()) for name, seeds in entries.items()}
