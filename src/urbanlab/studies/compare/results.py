"""What finished runs have saved, checked before it is compared."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from urbanlab.core.errors import UserError, absent
from urbanlab.core.files import read_json
from urbanlab.core.wording import listing
from urbanlab.methods.evaluation.scores import RENAMED, label, places_of, point_scores
from urbanlab.runs.folder import CONFIG, RunFolder
from urbanlab.runs.sweep import SWEEP, SweepFolder
from urbanlab.tables.writing import read_csv

# These depend on ties and bins, which a probability's last written digit can change.
_UNCHECKED = frozenset({"roc_auc", "average_precision", "best_f1", "calibration_error"})


@dataclass(frozen=True, eq=False)
class Result:
    folder: RunFolder
    metrics: dict[str, Any]
    about: dict[str, Any]
    hashes: tuple[str, str]
    """Of the data and of the split. Runs can be paired where both are the same."""

    @classmethod
    def of(cls, folder: RunFolder) -> "Result":
        metrics = read_json(folder / "metrics.json")
        hashes = metrics["data_hash"], metrics["split_hash"]
        return cls(folder, metrics, read_json(folder / "data.json"), hashes)

    @property
    def task(self) -> tuple[list[str], bool]:
        return self.about["classes"], self.about["ordered"]

    @property
    def judged_by(self) -> str:
        return RENAMED.get(self.metrics["judged_by"], self.metrics["judged_by"])

    def score(self, side: str, name: str) -> float:
        """As the run recorded it, or NaN."""
        scores = {RENAMED.get(key, key): value for key, value in self.metrics.get(side, {}).items()}
        return math.nan if scores.get(name) is None else scores[name]

    def test_rows(self) -> pd.DataFrame:
        """The test rows of `predictions.csv`, if they still give the size and scores of `metrics.json`."""
        rows = read_csv(self.folder / "predictions.csv", ("id", "block", "target", "prediction"))
        if missing := [name for name in ("id", "split", "target", "prediction") if name not in rows]:
            raise self.changed(f"it has no column {listing(missing)}")
        rows, size = rows[rows["split"] == "test"].reset_index(drop=True), self.metrics["test_size"]
        for what, count in (("rows", len(rows)), ("places", len(pd.unique(places_of(rows))))):
            if count != size[what]:
                raise self.changed(f"it has {count:,} test {what}, and the run had {size[what]:,}")
        classes = self.about["classes"]
        if classes and not rows[["target", "prediction"]].isin(classes).all(axis=None):
            raise self.changed("a target or a prediction is none of the run's classes")
        try:
            scores = point_scores(rows, *self.task)
        except ValueError as error:
            raise self.changed("a number is missing or is text") from error
        for name in self.metrics["test_intervals"].keys() & self.metrics["test"].keys() - _UNCHECKED:
            now, then = scores.get(RENAMED.get(name, name), math.nan), self.metrics["test"][name]
            if then is not None and not math.isclose(now, then, rel_tol=1e-5, abs_tol=1e-5):
                raise self.changed(f"it gives {label(name)} {now:.6g}, and the run had {then:.6g}")
        return rows

    def changed(self, sign: str) -> UserError:
        path = self.folder / "predictions.csv"
        return UserError(f"{path} was cut or edited: {sign}. Put it back, or train again in a new folder.")


def finished_results(paths: Sequence[Path]) -> tuple[list[Result], list[str]]:
    """The runs of models in those folders, and the names of those that have not finished."""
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
                found[run.path.resolve()] = Result.of(run)
            else:
                waiting.append(run.path.name)
    return list(found.values()), list(dict.fromkeys(waiting))


def check_paired(results: Sequence[Result]) -> None:
    first = results[0]
    for other in results:
        for at, (what, options) in enumerate((("data", "data"), ("splits", "split"))):
            if other.hashes[at] != first.hashes[at]:
                raise UserError(
                    f"{first.folder.path} and {other.folder.path} have different {what}, so they cannot be "
                    f"paired. Train both with the same {options} options."
                )
