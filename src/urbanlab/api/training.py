"""The verbs that train on a table. Without `output_dir`, a run's folder lasts as long as its result does."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import pandas as pd

from urbanlab.api.options import Choice, chosen, plain
from urbanlab.api.runs import Run
from urbanlab.core.errors import UserError
from urbanlab.core.settings import Settings, defaults, groups_of
from urbanlab.runs.folder import RunFolder
from urbanlab.tables.source import TableSource

Result = TypeVar("Result")
_USUAL_MODEL = {"train": {"model": "ordinal_ensemble"}, "augment": {}}


@dataclass(frozen=True, eq=False)
class Augmented:
    run: Run
    """The model that was trained with the generated rows."""
    generated: pd.DataFrame
    gains: pd.DataFrame
    verdict: str


def fit(
    table: TableSource,
    target: str | None = None,
    *,
    model: Choice | None = None,
    split: Choice | None = None,
    trainer: Choice | None = None,
    seed: int = 0,
    output_dir: str | Path | None = None,
    **data: Any,
) -> Run:
    """Train and score, by default an `ordinal_ensemble`. `data` takes the options of `data=table`."""
    from urbanlab.studies.train import train

    groups = {"model": model, "split": split, "trainer": trainer}
    settings = _settings("train", table, groups, {"target": target, "seed": seed, **data})
    return _in_folder(train, "train", settings, table, output_dir)[0]


def augment(
    table: TableSource,
    target: str,
    *,
    model: Choice | None = None,
    generator: Choice | None = None,
    split: Choice | None = None,
    trainer: Choice | None = None,
    output_dir: str | Path | None = None,
    **options: Any,
) -> Augmented:
    """Generate rows, train with them, and measure the gain. `options` are the verb's and `data=table`'s."""
    from urbanlab.studies.augment import study

    groups = {"model": model, "generator": generator, "split": split, "trainer": trainer}
    settings = _settings("augment", table, groups, {"target": target, **options})
    run, result = _in_folder(study.augment, "augment", settings, table, output_dir)
    return Augmented(run, run.typed(result.generated), result.gains, result.verdict)


def _settings(verb: str, table: TableSource, groups: dict[str, Choice | None], options: Settings) -> Settings:
    settings, usual = defaults(verb), groups_of(verb) | _USUAL_MODEL[verb]
    own = {name: value for name, value in options.items() if name in settings}
    data = {name: value for name, value in options.items() if name not in own}
    if not isinstance(data["target"], Hashable):
        raise UserError("target is the name of a column of the table, not the column itself.")
    if isinstance(table, pd.DataFrame):
        data = _from_types(table, data["target"]) | data
    elif isinstance(table, str | Path):
        data["path"] = Path(table).expanduser().resolve()
    choices = groups | {"data": data | {"name": "table"}, "logger": None}
    return settings | plain(own) | {group: chosen(group, choices[group], usual[group]) for group in choices}


def _in_folder(
    study: Callable[[Settings, RunFolder], Result],
    verb: str,
    settings: Settings,
    table: TableSource,
    output_dir: str | Path | None,
) -> tuple[Run, Result]:
    home = Path(output_dir).expanduser() if output_dir else TemporaryDirectory(prefix="urbanlab-")
    folder = RunFolder.claim(home if isinstance(home, Path) else Path(home.name), verb, settings)
    with folder.working():
        result = study(settings | {"data": settings["data"] | {"path": table}}, folder)
    return Run(home), result


def _from_types(frame: pd.DataFrame, target: Hashable) -> Settings:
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
