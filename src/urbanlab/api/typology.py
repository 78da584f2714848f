"""`urbanlab.typology`: types of place, from a self-organising map."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from urbanlab.tables.indicators.system import SystemSource, read_system
from urbanlab.tables.source import ReadOptions, TableSource, open_table

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

    from urbanlab.studies.typology.study import Typology


def typology(
    table: TableSource,
    indicators: SystemSource,
    *,
    boundaries: "str | Path | GeoDataFrame | None" = None,
    boundaries_id: str | None = None,
    before: str | None = None,
    after: str | None = None,
    threshold: float = 0.0,
    weighting: Literal["equal", "entropy", "critic"] = "equal",
    outliers: Literal["squeeze", "keep"] = "squeeze",
    fill: Literal["series", "median"] = "series",
    most_filled: float = 0.5,
    size: str | Sequence[int] = "2x2",
    grid: Literal["rectangular", "hexagonal"] = "rectangular",
    consensus: bool = True,
    starts: int | None = None,
    rule: Literal["batch", "online"] = "batch",
    steps: int | None = None,
    rate: float = 0.9,
    radius: float | None = None,
    final_radius: float = 0.1,
    compare_sizes: Sequence[str | Sequence[int]] = ("1x2", "1x3", "2x2", "1x5", "2x3", "2x4", "3x3"),
    seed: int = 0,
    sheet: str | int | None = None,
    header: int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    sep: str | None = None,
    missing: Sequence[float | str] | None = None,
    keep_rows: bool = False,
) -> "Typology":
    """Find the places that shrink, and the types that they fall into.

    Places that are left out, values that are filled in and likely misprints are named in warnings of the
    logger ``urbanlab``.

    Parameters
    ----------
    table
        A DataFrame or a file, with a row for each place, or for each place and year.
    indicators
        The indicator system: a YAML file, a sheet, or a dict laid out like the YAML.
    boundaries
        A map file or a GeoDataFrame of the places, for maps and for the score's clusters in space.
    boundaries_id
        Its attribute that holds the ids. By default it is found.
    before
        The column of the earlier population. Without before and after, every place is typed.
    after
        The column of the later population.
    threshold
        A place shrinks if it loses more than this share, such as 0.05.
    weighting
        The weights that the system does not give: equal; or entropy or critic, which make the types depend
        on the indicators' directions.
    outliers
        squeeze shortens the tails of each column, so that a few extreme values do not set its scale; keep
        scales the values as they are.
    fill
        What a missing value takes in a panel: series, a value from the place's own other years; or median,
        that of the other places, as it does where there is no series.
    most_filled
        A place is left out if it lacks more than this share of the indicators, or if more than this share
        of the weight rests on medians.
    size
        The map's rows and columns. Each unit is a type.
    grid
        rectangular or hexagonal.
    consensus
        Let the best maps vote. If false, the types are the first start's, and the others only measure
        their stability.
    starts
        The number of random starts: by default 2,000, or as few as 40 for large tables and maps.
    rule
        batch; or online, as published: a place at a time, with a hard radius.
    steps
        By default 20 passes of the batch rule, or 1,000 places for the online rule.
    rate
        The online rule's first learning rate.
    radius
        Of the first neighbourhood, in steps of the grid. By default it grows with the map.
    final_radius
        Of the last neighbourhood.
    compare_sizes
        Other maps, whose silhouettes are reported beside those of k-means.
    seed
        Of the random starts.
    sheet, header, encoding, decimal, sep, missing, keep_rows
        How to read the table: see `read`.

    Returns
    -------
    Typology
        With the tables `types`, `summary`, `weights`, `profiles`, `contributions`, `regions`, `sizes`,
        `units`, `geography`, `filled`, `outliers` and `left_out`,
        and with `metrics` and `notes`.

    Examples
    --------
    >>> import pandas as pd, urbanlab
    >>> towns = pd.DataFrame({"town": list("abcde"), "wage": [50, 52, 31, 30, 33], "parks": [9, 8, 2, 3, 1]})
    >>> system = {"id": "town", "indicators": ["wage", "parks"]}
    >>> urbanlab.typology(towns, system, size="1x2", compare_sizes=[]).types["type"].tolist()
    [1, 1, 2, 2, 2]
    """
    given = dict(locals())
    from urbanlab.studies.typology import study
    from urbanlab.studies.typology.options import TypologyOptions

    options, system = TypologyOptions.of(given), read_system(indicators)
    rows = open_table(table, ReadOptions.of(given), system.text_columns)
    return study.typology(rows, system, options, boundaries, boundaries_id)
