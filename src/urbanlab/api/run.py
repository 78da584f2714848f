"""`urbanlab.Run`: a finished run's results, and its model."""

import re
import shutil
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import pandas as pd

from urbanlab.api.predict import predict
from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json
from urbanlab.runs.folder import RunFolder, contents
from urbanlab.tables.writing import read_csv

if TYPE_CHECKING:
    from urbanlab.runs.saved import SavedRun


class Run:
    """Open a finished run folder, from `fit` or from the command line.

    A pickle of it holds the whole folder, so it can be sent to another process or machine.

    Parameters
    ----------
    folder : str or Path
        The run's folder.
    trust : bool
        Let it import code from outside urbanlab, or load a pickle, when it predicts. Its scores and
        predictions can be read without.

    Attributes
    ----------
    folder : Path
        Where its files are, such as `report.html`.
    metrics : dict
        Its `metrics.json`: the scores under `test` and `val`, and their intervals.
    predictions : DataFrame
        A row for each of the table's, with its `split`, `target` and `prediction`. For buildings it is a
        GeoDataFrame.
    forecasts : DataFrame
        With a `horizon`: each place's forecast from its last period, with a 90% interval.

    Examples
    --------
    >>> import tempfile, urbanlab
    >>> from urbanlab.tables.examples.towns import simulated_towns
    >>> towns, folder = simulated_towns(), tempfile.mkdtemp()
    >>> _ = urbanlab.fit(towns, "gdp", levels=3, model="pnn", output_dir=folder)
    >>> run = urbanlab.Run(folder)
    >>> run.metrics["model"], len(run.predictions), len(run.predict(towns.head()))
    ('pnn', 200, 5)
    """

    def __init__(self, folder: str | Path | TemporaryDirectory[str], trust: bool = False) -> None:
        # Holding a temporary folder keeps it from being removed.
        self._source, self.trust = folder, trust
        path = folder.name if isinstance(folder, TemporaryDirectory) else folder
        self.folder = RunFolder.open(Path(path).expanduser()).path

    @classmethod
    def of(cls, run: "Run | str | Path", trust: bool) -> "Run":
        """Take a run or its folder, and trust it if either says so."""
        if not isinstance(run, Run):
            return cls(run, trust)
        return cls(run._source, trust) if trust and not run.trust else run

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return _unpacked, (
            {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths},
            self.trust,
        )

    @property
    def metrics(self) -> dict[str, Any]:
        return read_json(self.folder / "metrics.json")

    @property
    def predictions(self) -> pd.DataFrame:
        frame = self.typed(read_csv(self.folder / "predictions.csv"))
        if "buildings" not in self.metrics.get("sections", ()):
            return frame
        from urbanlab.geo.buildings.results import with_footprints

        return with_footprints(frame, self.folder / "predictions.gpkg")

    @property
    def forecasts(self) -> pd.DataFrame:
        if not (path := self.folder / "forecasts.csv").exists():
            raise UserError("This run has no forecasts. Give horizon= when you fit.")
        return self.typed(read_csv(path))

    predict = predict

    def save(self, folder: str | Path) -> "Run":
        """Copy the run to a folder that lasts.

        Parameters
        ----------
        folder : str or Path
            A new or empty folder.

        Returns
        -------
        Run
            The copy.

        Examples
        --------
        >>> import tempfile, urbanlab
        >>> from urbanlab.tables.examples.towns import simulated_towns
        >>> run = urbanlab.fit(simulated_towns(), "gdp", levels=3, model="pnn")
        >>> (run.save(tempfile.mkdtemp()).folder / "report.html").exists()
        True
        """
        if contents(path := Path(folder).expanduser()):
            raise UserError(f"{folder} is not empty. Give another folder.")
        return Run(shutil.copytree(self.folder, path, dirs_exist_ok=True), self.trust)

    def typed(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Make classes that were numbers or truth values so again. Ids stay text."""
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
    def _saved(self) -> "SavedRun":
        from urbanlab.runs.saved import SavedRun

        return SavedRun(RunFolder.open(self.folder), self.trust)


def _unpacked(files: dict[str, bytes], trust: bool) -> Run:
    home = TemporaryDirectory(prefix="urbanlab-")
    for name, content in files.items():
        (path := Path(home.name, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return Run(home, trust)
