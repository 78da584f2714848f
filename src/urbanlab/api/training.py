"""What the verbs that train share: their config, their data and their folder."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import pandas as pd

from urbanlab.api.choices import chosen, chosen_model, described
from urbanlab.api.run import Run
from urbanlab.config import node
from urbanlab.core.errors import UserError
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.job import Job

if TYPE_CHECKING:
    from urbanlab.data.base import PlacesDataModule

_FILES = {
    "path",
    "boundaries",
    "buildings",
    "venues",
    "layers",
    "side_table",
    "stations",
    "landuse",
    "centres",
}


@dataclass(frozen=True)
class Training:
    verb: str
    config: dict[str, Any]
    """As the command line would compose it, but that it may hold a DataFrame and other objects."""
    home: Path | TemporaryDirectory[str]
    """Without an `output_dir`, a run's folder lasts as long as its result does."""

    @classmethod
    def of(cls, verb: str, arguments: Mapping[str, Any], usual_model: str, kind: str = "table") -> "Training":
        """`arguments` are those of `fit` and its like. An option of the data that is None has its default."""
        config, data = node("", verb), node("data", kind)
        config |= {name: arguments[name] for name in config.keys() & arguments.keys()}
        data |= {
            name: arguments[name] for name in data.keys() & arguments.keys() if arguments[name] is not None
        }
        data |= {"path": arguments["table"]} if "table" in arguments else {}
        data |= {name: _located(data[name]) for name in data.keys() & _FILES}
        callbacks = arguments["callbacks"]
        config |= {
            "model": chosen_model(arguments["model"], usual_model),
            "data": data,
            "split": chosen("split", arguments["split"], "holdout"),
            "trainer": chosen("trainer", arguments["trainer"], "default"),
            "callbacks": callbacks if isinstance(callbacks, list) else chosen("callbacks", callbacks, "none"),
            "logger": chosen("logger", arguments["logger"], "none"),
        }
        if "generator" in arguments:
            config["generator"] = chosen("generator", arguments["generator"], "dcgan")
        if config["trainer"].get("fast_dev_run"):
            raise UserError(
                "fast_dev_run leaves no run to return. Give max_epochs=1 and limit_train_batches=1."
            )
        folder = arguments["output_dir"]
        return cls(
            verb, config, Path(folder).expanduser() if folder else TemporaryDirectory(prefix="urbanlab-")
        )

    @contextmanager
    def started(self) -> Iterator[tuple["PlacesDataModule", Job, RunFolder]]:
        """Claim the folder and read the table. The folder is marked finished when the block succeeds."""
        from urbanlab.runs.catalogue import build_data

        data = self.config["data"]
        frames = {name: None for name, given in data.items() if _holds_a_frame(given)}
        saved = described(self.config | {"data": data | frames})
        folder = RunFolder.claim(
            self.home if isinstance(self.home, Path) else Path(self.home.name), self.verb, saved
        )
        with folder.working():
            yield build_data(data, self.config["split"]), Job.of(self.config), folder

    @property
    def run(self) -> Run:
        return Run(self.home, trust=True)


def _located(given: Any) -> Any:
    if isinstance(given, Mapping):
        return {name: _located(each) for name, each in given.items()}
    if isinstance(given, list | tuple):
        return [_located(each) for each in given]
    return Path(given).expanduser().resolve() if isinstance(given, str | Path) else given


def _holds_a_frame(given: Any) -> bool:
    items = given.values() if isinstance(given, Mapping) else given if isinstance(given, list) else [given]
    return any(isinstance(item, pd.DataFrame) for item in items)
