"""`urbanlab.evaluate`: how good a finished run is on new, labelled places."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from urbanlab.api.run import Run
from urbanlab.core.errors import UserError
from urbanlab.core.full_lists import lists_kept_in
from urbanlab.runs.folder import contents
from urbanlab.tables.source import TableSource

if TYPE_CHECKING:
    from urbanlab.geo.buildings.city import Source
    from urbanlab.geo.buildings.overlays import Layers
    from urbanlab.studies.evaluate import Evaluation


def evaluate(
    run: Run | str | Path,
    table: TableSource,
    *,
    target: str | None = None,
    id: str | None = None,
    check_units: bool = True,
    trust: bool = False,
    device: str = "auto",
    output_dir: str | Path | None = None,
    venues: "Source | None" = None,
    boundaries: TableSource | None = None,
    layers: "Layers | None" = None,
    side_table: TableSource | None = None,
    stations: "Source | None" = None,
    landuse: "Source | None" = None,
    centres: "Source | Sequence[Sequence[float]] | None" = None,
    sheet: str | int | None = None,
    header: int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    sep: str | None = None,
    missing: Sequence[float | str] | None = None,
    keep_rows: bool = False,
) -> "Evaluation":
    """Score a finished run on new, labelled places. Rows that it learned from are not scored.

    Parameters
    ----------
    run : Run, str or Path
        The run, or its folder.
    table : str, Path or DataFrame
        The new places with their target: a table, or footprints for a model of buildings.
    target : str, optional
        The column of the truth. By default the one named as in training. A number is cut as it was then.
    id : str, optional
        The column of ids. By default the one named as in training.
    check_units : bool
        False goes on though a column seems to be in other units than in training.
    trust : bool
        Let the run import code from outside urbanlab, or load a pickle.
    device : str
        Where a network predicts: cpu, gpu, cuda:1 or mps. Auto is a CUDA GPU if there is one. Where a GPU
        cannot be used, the CPU takes over and says why.
    output_dir : str or Path, optional
        A new folder for `metrics.json`, `predictions.csv` and `report.html`.
    boundaries : str, Path or GeoDataFrame, optional
        For a model that uses neighbours: a map of the new ids, unless the run's own map has them.
    venues, layers, side_table, stations, landuse, centres
        For a model of buildings: the new city's layers, as in training.
    sheet, header, encoding, decimal, sep, missing, keep_rows
        How the file is read, as in `urbanlab.read`.

    Returns
    -------
    Evaluation
        With `metrics`, whose scores are under `test`, and `predictions`.

    Examples
    --------
    >>> import urbanlab
    >>> from urbanlab.tables.examples.towns import simulated_towns
    >>> towns = simulated_towns()
    >>> run = urbanlab.fit(towns[:150], "gdp", levels=3, model="pnn")
    >>> urbanlab.evaluate(run, towns[150:]).metrics["test_size"]
    {'rows': 50, 'places': 50}
    """
    options: dict[str, Any] = dict(locals())
    from urbanlab.data.places import Request
    from urbanlab.studies import evaluate as study

    folder = Path(output_dir).expanduser() if output_dir else None
    if folder and contents(folder):
        raise UserError(f"{output_dir} is not empty. Give another output_dir.")
    run = Run.of(run, trust)
    with lists_kept_in(folder):
        result = study.evaluate(run._saved.to(device), Request.of(table, options), target)
        if folder:
            study.write_evaluation(result, run._saved, folder)
    return replace(result, predictions=result.places.returned(run.typed(result.predictions), table))
