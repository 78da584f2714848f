"""`urbanlab.predict`: what a finished run says of new places."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from urbanlab.tables.source import TableSource

if TYPE_CHECKING:
    from urbanlab.api.run import Run
    from urbanlab.geo.buildings.city import Source
    from urbanlab.geo.buildings.overlays import Layers


def predict(
    run: "Run | str | Path",
    table: TableSource,
    *,
    id: str | None = None,
    coverage: float | None = None,
    explain: int = 0,
    check_units: bool = True,
    trust: bool = False,
    device: str = "auto",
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
) -> pd.DataFrame:
    """Predict new places with a finished run. Columns are matched by name.

    Parameters
    ----------
    run : Run, str or Path
        The run, or its folder.
    table : str, Path or DataFrame
        The new places: a table, or footprints for a model of buildings.
    id : str, optional
        The column of ids. By default the one named as in training.
    coverage : float, optional
        Such as 0.9: also give a set of classes, or `lower` and `upper`, that holds the truth that often.
    explain : int
        Also name this many indicators that drove each prediction.
    check_units : bool
        False goes on though a column seems to be in other units than in training.
    trust : bool
        Let the run import code from outside urbanlab, or load a pickle.
    device : str
        Where a network predicts: cpu, gpu, cuda:1 or mps. Auto is a CUDA GPU if there is one. Where a GPU
        cannot be used, the CPU takes over and says why.
    boundaries : str, Path or GeoDataFrame, optional
        For a model that uses neighbours: a map of the new ids, unless the run's own map has them.
    layers, side_table, stations, landuse, centres
        For a model of buildings: the new city's layers, as in training.
    sheet, header, encoding, decimal, sep, missing, keep_rows
        How the file is read, as in `urbanlab.read`.

    Returns
    -------
    DataFrame
        `id`, `prediction` and each class's probability, with the index of a DataFrame that was given.
        For buildings it is a GeoDataFrame. Its `attrs["device"]` names the device.

    Examples
    --------
    >>> import urbanlab
    >>> from urbanlab.tables.examples.towns import simulated_towns
    >>> towns = simulated_towns()
    >>> run = urbanlab.fit(towns, "gdp", model="grnn")
    >>> list(urbanlab.predict(run, towns.head(), coverage=0.9))
    ['id', 'prediction', 'lower', 'upper']
    """
    options: dict[str, Any] = dict(locals())
    from urbanlab.api.run import Run
    from urbanlab.data.places import Request

    run = Run.of(run, trust)
    saved = run._saved.to(device)
    places = saved.read(Request.of(table, options))
    predictions = places.returned(run.typed(saved.predict(places, coverage, explain)), table)
    predictions.attrs["device"] = saved.device
    return predictions
