"""The verbs for a notebook: a DataFrame or a file goes in, and DataFrames come out.

Keyword options have the names and the defaults of the command line's.
"""

import shutil
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json
from urbanlab.core.settings import Settings, defaults, overridden
from urbanlab.runs.folder import RunFolder, contents
from urbanlab.tables.source import TableSource, open_table
from urbanlab.tables.system import read_system
from urbanlab.tables.writing import read_csv

if TYPE_CHECKING:
    from urbanlab.runs.predictor import Predictor
    from urbanlab.studies.efficiency import Efficiency
    from urbanlab.studies.grade import Grading
    from urbanlab.studies.typology import Typology

Choice = str | Mapping[str, Any]
"""A file of a group in `conf/`: its name, or `{"name": ..., option: value}`."""
System = str | Path | dict[str, Any]


class Run:
    """A finished run folder, from `fit` or from the command line."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = RunFolder.open(Path(folder)).path
        self._temporary: TemporaryDirectory[str] | None = None

    @property
    def metrics(self) -> dict[str, Any]:
        return read_json(self.folder / "metrics.json")

    @property
    def predictions(self) -> pd.DataFrame:
        """Ids and classes are text, as they are in the files."""
        labels = ["target", "prediction"] if read_json(self.folder / "data.json")["classes"] else []
        return read_csv(self.folder / "predictions.csv", ["id", *labels])

    def predict(self, table: TableSource, **options: Any) -> pd.DataFrame:
        request = overridden(defaults("predict"), options) | {"input": table}
        frame = self._predictor.predict(
            self._predictor.read(request), request["coverage"], request["explain"]
        )
        same_rows = isinstance(table, pd.DataFrame) and len(table) == len(frame)
        return frame.set_axis(table.index) if same_rows else frame  # type: ignore[union-attr]

    def save(self, folder: str | Path) -> "Run":
        if contents(Path(folder)):
            raise UserError(f"{folder} is not empty. Give another folder.")
        return Run(shutil.copytree(self.folder, folder, dirs_exist_ok=True))

    @cached_property
    def _predictor(self) -> "Predictor":
        from urbanlab.runs.predictor import Predictor

        return Predictor(self.folder)


def read(path: str | Path, **options: Any) -> pd.DataFrame:
    """A file as every verb reads it."""
    return open_table(path, overridden(defaults("shared", "reading"), options)).frame.reset_index(drop=True)


def fit(
    table: TableSource,
    target: str | None = None,
    *,
    model: Choice = "ordinal_ensemble",
    split: Choice = "holdout",
    trainer: Choice = "default",
    seed: int = 0,
    output_dir: str | Path | None = None,
    **data: Any,
) -> Run:
    """Train and score. `data` takes the options of `data=table`, such as `levels`, `id` and `drop`.

    Without `output_dir`, the folder lasts as long as the result does.
    """
    from urbanlab.studies.train import train

    in_file = None if isinstance(table, pd.DataFrame) else str(Path(table).resolve())
    settings = defaults("train") | {
        "seed": seed,
        "model": _chosen("model", model),
        "data": _chosen("data", {"name": "table", "path": in_file, "target": target, **data}),
        "split": _chosen("split", split),
        "trainer": _chosen("trainer", trainer),
        "logger": _chosen("logger", "none"),
    }
    temporary = None if output_dir else TemporaryDirectory(prefix="urbanlab-")
    folder = RunFolder.claim(Path(temporary.name if temporary else str(output_dir)), "train", settings)
    with folder.working():
        train(settings | {"data": settings["data"] | {"path": table}}, folder)
    run = Run(folder.path)
    run._temporary = temporary
    return run


def predict(run: Run | str | Path, table: TableSource, **options: Any) -> pd.DataFrame:
    return (run if isinstance(run, Run) else Run(run)).predict(table, **options)


def grade(table: TableSource, indicators: System, **options: Any) -> "Grading":
    from urbanlab.studies import grade as study
    from urbanlab.studies.grading.options import GradeOptions

    settings, system = overridden(defaults("grade"), options), read_system(indicators)
    return study.grade(open_table(table, settings, system.text_columns), system, GradeOptions.of(settings))


def typology(table: TableSource, indicators: System, **options: Any) -> "Typology":
    from urbanlab.studies import typology as study
    from urbanlab.studies.typologies.options import TypologyOptions

    settings, system = overridden(defaults("typology"), options), read_system(indicators)
    return study.typology(
        open_table(table, settings, system.text_columns), system, TypologyOptions.of(settings)
    )


def efficiency(table: TableSource, inputs: list[str], outputs: list[str], **options: Any) -> "Efficiency":
    from urbanlab.studies import efficiency as study
    from urbanlab.tables.production import Production

    settings = overridden(defaults("efficiency"), {"inputs": inputs, "outputs": outputs, **options})
    rows = open_table(table, settings, filter(None, (settings["id"], settings["label"])))
    return study.efficiency(
        rows, Production.of(settings), orientation=settings["orientation"], returns=settings["returns"]
    )


def _chosen(group: str, choice: Choice) -> Settings:
    options = {"name": choice} if isinstance(choice, str) else dict(choice)
    name = options.pop("name", None) or {"model": "ordinal_ensemble", "split": "holdout"}.get(
        group, "default"
    )
    return overridden(defaults(group, name), options)
