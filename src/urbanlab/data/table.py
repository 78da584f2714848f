"""The user's own table."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from urbanlab.data.base import PlacesDataModule
from urbanlab.data.places import Places
from urbanlab.data.sources import read_table_places
from urbanlab.tables.plans import plan_of
from urbanlab.tables.source import TableSource
from urbanlab.tables.splits import SplitPlan


class TableDataModule(PlacesDataModule):
    """Serve a table in which a row is a place, or a place in a year.

    Parameters
    ----------
    path : str, Path or DataFrame
        The table: CSV, Excel, Parquet or any other file that `urbanlab.read` opens, or a map.
    target : str, optional
        The column to predict: a class, or a number.
    levels : int, optional
        Cut a number into this many levels.
    binning : {"quantile", "width", "log"}
        Where those cuts lie.
    ordered : bool or list, optional
        True, false, or the classes from lowest to highest. By default numbers are ordered.
    rare_event : bool
        The second of two classes is rare: judge by ROC AUC, and choose the threshold on validation rows.
    id : str or False, optional
        The column that names the places. By default it is looked for. False makes each row a place.
    time : str, optional
        The column of years.
    horizon : int, optional
        Forecast the target this many periods ahead, from what is known today.
    drop : list of str
        Columns that are not indicators.
    keep : list of str
        Columns that are indicators, though they look like names or like the target.
    categories : list of str
        Columns of numbers that are codes, not amounts.
    themes : str, Path or dict, optional
        A YAML file that gives each theme a list of columns.
    coordinates : list of str or False, optional
        The columns of longitude and latitude, or of x and y. By default the usual names are looked for.
        False ignores the location.
    boundaries : str, Path or GeoDataFrame, optional
        A map of the places, which is joined on their ids.
    boundaries_id : str, optional
        Its attribute that holds those ids. By default the one that matches most.
    region : str or False, optional
        The column of larger areas, which are held out whole for the second score. By default they are
        blocks of the map, where the location is known. False spares that score's extra fit.
    neighbours : bool
        Where the location is known, give the model the nearest training places' indicators and targets.
    sheet, header, encoding, decimal, sep, missing, keep_rows
        How the file is read, as in `urbanlab.read`.
    plan : str or SplitPlan, optional
        The split: a name such as `kfold`, or a plan from `urbanlab.tables.plans`. By default `holdout`.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> towns = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 3)), columns=["jobs", "rent", "gdp"])
    >>> data = TableDataModule(towns, target="gdp", levels=3)
    >>> data.spec.features, data.spec.classes
    (2, ('0', '1', '2'))
    >>> features, levels = next(iter(data.test_dataloader()))
    >>> features.shape
    torch.Size([20, 2])
    """

    def __init__(
        self,
        path: TableSource | Places | None = None,
        target: str | None = None,
        *,
        levels: int | None = None,
        binning: Literal["quantile", "width", "log"] = "quantile",
        ordered: bool | Sequence[object] | None = None,
        rare_event: bool = False,
        id: str | bool | None = None,
        time: str | None = None,
        horizon: int | None = None,
        drop: Sequence[str] = (),
        keep: Sequence[str] = (),
        categories: Sequence[str] = (),
        themes: str | Path | Mapping[str, Sequence[str]] | None = None,
        coordinates: Sequence[str] | bool | None = None,
        boundaries: TableSource | None = None,
        boundaries_id: str | None = None,
        region: str | bool | None = None,
        neighbours: bool = True,
        sheet: str | int | None = None,
        header: int | None = None,
        encoding: str | None = None,
        decimal: str | None = None,
        sep: str | None = None,
        missing: Sequence[float | str] | None = None,
        keep_rows: bool = False,
        plan: SplitPlan | str | None = None,
    ) -> None:
        plan = plan_of(plan)
        super().__init__(plan, path if isinstance(path, Places) else read_table_places(locals(), plan))
