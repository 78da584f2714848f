"""Finished runs: their results, their predictions, and their comparison."""

import re
import shutil
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import pandas as pd

from urbanlab.api.options import verb_settings
from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json
from urbanlab.runs.folder import RunFolder, contents
from urbanlab.tables.source import TableSource
from urbanlab.tables.writing import read_csv

if TYPE_CHECKING:
    from urbanlab.reports.comparison import Comparison
    from urbanlab.runs.predictor import Predictor


class Run:
    """A finished run folder, from `fit` or from the command line."""

    def __init__(self, folder: str | Path | TemporaryDirectory[str]) -> None:
        # Holding a temporary folder keeps it from being removed.
        self._source = folder
        path = folder.name if isinstance(folder, TemporaryDirectory) else folder
        self.folder = RunFolder.open(Path(path).expanduser()).path

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"

    @property
    def metrics(self) -> dict[str, Any]:
        return read_json(self.folder / "metrics.json")

    @property
    def predictions(self) -> pd.DataFrame:
        return self.typed(read_csv(self.folder / "predictions.csv"))

    def predict(self, table: TableSource, **options: Any) -> pd.DataFrame:
        request = verb_settings("predict", options | {"input": table})
        data = self._predictor.read(request)
        frame = self.typed(self._predictor.predict(data, request["coverage"], request["explain"]))
        whole = isinstance(table, pd.DataFrame) and len(request["input"]) == len(frame)
        return frame.set_axis(request["input"].index) if whole else frame

    def save(self, folder: str | Path) -> "Run":
        if contents(path := Path(folder).expanduser()):
            raise UserError(f"{folder} is not empty. Give another folder.")
        return Run(shutil.copytree(self.folder, path, dirs_exist_ok=True))

    def typed(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Classes that were numbers or truth values are so again. Ids stay text."""
        classes, labels = (
            read_json(self.folder / "data.json")["classes"],
            frame.filter(["target", "prediction"]),
        )
        if set(classes) == {"False", "True"}:
            return frame.assign(**{name: labels[name].map({"True": True, "False": False}) for name in labels})
        if all(re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", name) for name in classes):
            return frame.assign(**{name: pd.to_numeric(labels[name]) for name in labels})
        return frame

    @cached_property
    def _predictor(self) -> "Predictor":
        from urbanlab.runs.predictor import Predictor

        return Predictor(RunFolder.open(self.folder))


def predict(run: Run | str | Path, table: TableSource, **options: Any) -> pd.DataFrame:
    return (run if isinstance(run, Run) else Run(run)).predict(table, **options)


def compare(*runs: Run | str | Path, score: str | None = None) -> "Comparison":
    """Each is a run, or the folder of a sweep."""
    from urbanlab.studies import compare as study

    if not runs or not all(isinstance(run, Run | str | Path) for run in runs):
        raise UserError("compare takes runs or their folders one by one, as in compare(first, second).")
    return study.compare(
        [run.folder if isinstance(run, Run) else Path(run).expanduser() for run in runs], score
    )
