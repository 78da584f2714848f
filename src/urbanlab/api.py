"""The verbs for a notebook: a DataFrame or a file goes in, and DataFrames come out.

Keyword options have the names and the defaults of the command line's.
"""

import json
import re
import shutil
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, cast

import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json
from urbanlab.core.settings import Settings, defaults, overridden
from urbanlab.runs.folder import RunFolder, contents
from urbanlab.tables.indicators.system import read_system
from urbanlab.tables.source import TableSource, open_table
from urbanlab.tables.writing import read_csv

if TYPE_CHECKING:
    from urbanlab.runs.predictor import Predictor
    from urbanlab.studies.efficiency import Efficiency
    from urbanlab.studies.grade.study import Grading
    from urbanlab.studies.typology.study import Typology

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
        return self._typed(read_csv(self.folder / "predictions.csv"))

    def predict(self, table: TableSource, **options: Any) -> pd.DataFrame:
        request: Settings = {**_options("predict", options), "input": table}
        frame = self._predictor.predict(
            self._predictor.read(request), request["coverage"], request["explain"]
        )
        frame = self._typed(frame)
        index = cast(pd.DataFrame, table).index if isinstance(table, pd.DataFrame) else None
        return frame.set_axis(index) if index is not None and len(index) == len(frame) else frame

    def save(self, folder: str | Path) -> "Run":
        if contents(Path(folder)):
            raise UserError(f"{folder} is not empty. Give another folder.")
        return Run(shutil.copytree(self.folder, folder, dirs_exist_ok=True))

    def _typed(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Classes that were numbers or truth values are so again. Ids stay text."""
        classes = read_json(self.folder / "data.json")["classes"]
        if set(classes) == {"False", "True"}:
            return frame.assign(
                **{name: frame[name].map({"True": True, "False": False}) for name in _labels(frame)}
            )
        if all(re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", name) for name in classes):
            return frame.assign(**{name: pd.to_numeric(frame[name]) for name in _labels(frame)})
        return frame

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
    if isinstance(table, pd.DataFrame):
        data = _from_types(table, target) | data
    settings: Settings = defaults("train") | {
        "seed": int(seed),
        "model": _chosen("model", model),
        "data": _chosen("data", {"name": "table", "path": in_file, "target": target, **data}),
        "split": _chosen("split", split),
        "trainer": _chosen("trainer", trainer),
        "logger": _chosen("logger", "none"),
    }
    temporary = None if output_dir else TemporaryDirectory(prefix="urbanlab-")
    folder = RunFolder.claim(Path(temporary.name if temporary else str(output_dir)), "train", settings)
    with folder.working():
        train({**settings, "data": {**settings["data"], "path": table}}, folder)
    run = Run(folder.path)
    run._temporary = temporary
    return run


def predict(run: Run | str | Path, table: TableSource, **options: Any) -> pd.DataFrame:
    return (run if isinstance(run, Run) else Run(run)).predict(table, **options)


def grade(table: TableSource, indicators: System, **options: Any) -> "Grading":
    from urbanlab.studies.grade import study
    from urbanlab.studies.grade.options import GradeOptions

    settings, system = _options("grade", options), read_system(indicators)
    return study.grade(open_table(table, settings, system.text_columns), system, GradeOptions.of(settings))


def typology(table: TableSource, indicators: System, **options: Any) -> "Typology":
    from urbanlab.studies.typology import study
    from urbanlab.studies.typology.options import TypologyOptions

    settings, system = _options("typology", options), read_system(indicators)
    return study.typology(
        open_table(table, settings, system.text_columns), system, TypologyOptions.of(settings)
    )


def efficiency(table: TableSource, inputs: list[str], outputs: list[str], **options: Any) -> "Efficiency":
    from urbanlab.studies import efficiency as study
    from urbanlab.tables.indicators.production import Production

    settings = _options("efficiency", {"inputs": inputs, "outputs": outputs, **options})
    rows = open_table(table, settings, filter(None, (settings["id"], settings["label"])))
    return study.efficiency(
        rows, Production.of(settings), orientation=settings["orientation"], returns=settings["returns"]
    )


def _labels(frame: pd.DataFrame) -> list[str]:
    return [name for name in ("target", "prediction") if name in frame]


def _options(verb: str, given: Settings) -> Settings:
    if files := given.keys() & {"boundaries", "boundaries_id", "output", "rows", "run"}:
        raise UserError(f"{min(files)} is an option of the command line, which writes files and maps.")
    return overridden(defaults(verb), given)


def _from_types(frame: pd.DataFrame, target: str | None) -> Settings:
    """What pandas' categoricals say: that numbers are codes, and how the target's classes are ordered."""
    kinds = {name: kind for name, kind in frame.dtypes.items() if isinstance(kind, pd.CategoricalDtype)}
    coded = [
        str(name) for name, kind in kinds.items() if kind.categories.dtype.kind in "iuf" and not kind.ordered
    ]
    if target not in kinds:
        return {"categories": coded}
    return {
        "categories": coded,
        "ordered": kinds[target].ordered and list(map(str, kinds[target].categories)),
    }


def _chosen(group: str, choice: Choice) -> Settings:
    options = {"name": choice} if isinstance(choice, str) else dict(choice)
    options = json.loads(json.dumps(options, default=lambda value: getattr(value, "tolist", value.__str__)()))
    name = options.pop("name", None) or {"model": "ordinal_ensemble", "split": "holdout"}.get(
        group, "default"
    )
    return overridden(defaults(group, name), options)
