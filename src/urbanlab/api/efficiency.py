"""`urbanlab.efficiency`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from urbanlab.tables.source import ReadOptions, TableSource, open_table

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

    from urbanlab.studies.efficiency.study import Efficiency


def efficiency(
    table: TableSource,
    inputs: Sequence[str],
    outputs: Sequence[str],
    *,
    undesirable: Sequence[str] | None = None,
    id: str | None = None,
    time: str | None = None,
    label: str | None = None,
    region: str | None = None,
    method: Literal["radial", "sbm", "super_sbm", "directional"] | None = None,
    frontier: Literal["period", "global"] = "period",
    returns: Literal["constant", "variable"] = "constant",
    orientation: Literal["input", "output"] | None = None,
    same_places: bool = False,
    bootstrap: int = 0,
    coverage: float = 0.95,
    boundaries: "str | Path | GeoDataFrame | None" = None,
    boundaries_id: str | None = None,
    seed: int = 0,
    sheet: str | int | None = None,
    header: int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    sep: str | None = None,
    missing: Sequence[float | str] | None = None,
    keep_rows: bool = False,
) -> "Efficiency":
    """Measure how well places turn inputs into outputs (DEA), and who improves (the Malmquist index).

    For an index over years, money must be in constant prices.

    Parameters
    ----------
    table
        A file or a DataFrame, with a row for each place, or for each place and period.
    inputs
        The columns of what a place uses.
    outputs
        The columns of what it makes.
    undesirable
        The columns of outputs of which less is better, such as CO2.
    id
        The column that names the places; by default the first of text that tells them apart.
    time
        The column of periods, for the index of productivity change.
    label
        A column of names to show, where the ids are codes.
    region
        A column of larger areas, for the inequality within and between them.
    method
        radial, sbm (slacks-based), super_sbm (which also ranks the efficient places) or directional.
        By default sbm if there are undesirable outputs, and otherwise radial.
    frontier
        period: the best practice of each period; global: that of all periods together.
    returns
        The returns to scale behind the score, its peers and targets, and the index: constant or variable.
    orientation
        input: the same from less; output: more from the same. By default radial scores move the inputs,
        directional ones the outputs, and slacks-based ones both.
    same_places
        Compare two periods on the frontiers of the places that are in both, so that a missing row
        does not count as technical change. By default each period's frontier holds all its places.
    bootstrap
        The number of draws behind intervals for radial scores, such as 2000; 0 gives no intervals.
    coverage
        The nominal level of those intervals.
    boundaries
        A map file or GeoDataFrame of the places, for maps and for clusters in space.
    boundaries_id
        Its attribute that holds the ids; by default it is found.
    seed
        Seeds the bootstrap and the spatial tests. No score depends on it.
    sheet, header, encoding, decimal, sep, missing, keep_rows
        How to read the table: see `read`.

    Returns
    -------
    Efficiency
        With the DataFrames `scores`, `targets` and `influence`; over periods `malmquist`, `by_period`,
        `by_place` and `paths`, and where places enter or leave `like_for_like`; with boundaries
        `geography`; and `notes`.

    Examples
    --------
    >>> import pandas as pd, urbanlab
    >>> towns = pd.DataFrame({"town": list("ABCDEFGHI"), "work": 1})
    >>> towns = towns.assign(gdp=[1, 2, 6, 8, 9, 5, 4, 6, 4], co2=[1, 1, 2, 4, 7, 2, 3, 4, 6])
    >>> result = urbanlab.efficiency(towns, ["work"], ["gdp"], undesirable=["co2"], returns="variable")
    >>> result.scores["efficiency"].round(4).tolist()
    [0.6667, 1.0, 1.0, 1.0, 1.0, 0.9091, 0.7059, 0.8, 0.6]
    >>> result.targets.query("id == 'G'")[["column", "value", "target"]]
       column  value  target
    18   work    1.0     1.0
    19    gdp    4.0     6.0
    20    co2    3.0     2.0
    """
    given = dict(locals())
    from urbanlab.studies.efficiency import study
    from urbanlab.studies.efficiency.options import EfficiencyOptions

    options = EfficiencyOptions.of(given)
    rows = open_table(table, ReadOptions.of(given), options.text_columns)
    return study.efficiency(rows, options, boundaries, boundaries_id)
