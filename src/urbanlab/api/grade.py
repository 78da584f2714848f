"""`urbanlab.grade`: a composite index of places."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from urbanlab.tables.indicators.system import SystemSource, read_system
from urbanlab.tables.source import ReadOptions, TableSource, open_table

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

    from urbanlab.studies.grade.study import Grading


def grade(
    table: TableSource,
    indicators: SystemSource,
    *,
    boundaries: "str | Path | GeoDataFrame | None" = None,
    boundaries_id: str | None = None,
    method: Literal["weighted_sum", "topsis", "set_pairs", "set_pair_ratios"] = "weighted_sum",
    weighting: Literal["equal", "entropy", "critic"] = "equal",
    outliers: Literal["squeeze", "keep"] = "squeeze",
    fill: Literal["series", "median"] = "series",
    most_filled: float = 0.5,
    cuts: Sequence[float] | None = None,
    weakest: int = 3,
    rank_doubt: Literal["all", "weights"] = "all",
    rank_draws: int = 1000,
    rank_level: float = 0.9,
    weight_spread: float = 0.25,
    drop_chance: float = 0.1,
    confidence: float = 0.5,
    pnn_rows: int = 100,
    pnn_sigma: float | None = None,
    pnn_unit_length: bool = False,
    screening: bool = True,
    screen_by: Literal["forward", "weight", "miv_bp", "miv_grnn", "classic_bp", "classic_grnn"] = "forward",
    screening_target: float = 0.95,
    stability: bool = False,
    stability_sets: int = 300,
    stability_draws: int = 100_000,
    seed: int = 0,
    sheet: str | int | None = None,
    header: int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    sep: str | None = None,
    missing: Sequence[float | str] | None = None,
    keep_rows: bool = False,
) -> "Grading":
    """Score, rank and grade places by a system of indicators, and find what holds each one back.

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
    method
        The score: weighted_sum, topsis or set_pairs, of the scaled indicators; or set_pair_ratios, of the raw
        values as published.
    weighting
        The weights that the system does not give: equal, entropy or critic.
    outliers
        squeeze shortens the tails of each column, so that a few extreme values do not set its scale; keep
        scales the values as they are.
    fill
        What a missing value takes in a panel: series, a value from the place's own other years; or median,
        that of the other places, as it does where there is no series.
    most_filled
        A place is left out if it lacks more than this share of the indicators, or if more than this share
        of the weight rests on medians.
    cuts
        The least closeness of each grade, best grade first, such as [0.7,0.6,0.5,0.4]. By default, five
        grades each hold a fifth of the scores.
    weakest
        How many weak indicators to name for each place.
    rank_doubt
        What a rank's interval covers: weights; or all, which adds the method, the weighting and the values
        that were filled in.
    rank_draws
        The number of draws behind each rank's interval.
    rank_level
        The share of those draws that the interval holds.
    weight_spread
        In a draw, each weight moves by up to this share.
    drop_chance
        The chance that a draw drops each indicator.
    confidence
        Of the set pair grade against standards. Up to 0.7 is usual, and stricter.
    pnn_rows
        The PNN's patterns inside each grade of the standards.
    pnn_sigma
        The width of the PNN's window. By default it is chosen by leave-one-out.
    pnn_unit_length
        Scale the PNN's rows to unit length, as published, and not by the standards.
    screening
        Find a smaller set of indicators that keeps the ranking, and test it on held-out places.
    screen_by
        What orders the indicators: forward, weight, miv_bp, miv_grnn, classic_bp or classic_grnn.
    screening_target
        The rank correlation that the smaller set must reach on training places.
    stability
        Test the PNN on simulated draws inside the bands of the standards.
    stability_sets
        The number of sets in that test.
    stability_draws
        The number of draws in each set.
    seed
        Of the draws, the PNN's patterns, screening and the spatial tests. Closeness does not depend on it.
    sheet, header, encoding, decimal, sep, missing, keep_rows
        How to read the table: see `read`.

    Returns
    -------
    Grading
        With the tables `scores`, `weights`, `weakest`, `obstacles`, `coordination`, `sensitivity`, `paths`,
        `standards`, `geography`, `filled`, `outliers` and `left_out`,
        and with `screening`, `cuts` and `notes`.

    Examples
    --------
    >>> import pandas as pd, urbanlab
    >>> towns = pd.DataFrame({"town": ["Ayr", "Bath", "Cork"], "wage": [30, 50, 40], "smog": [9, 5, 1]})
    >>> system = {"id": "town", "indicators": {"wage": {"weight": 0.75}, "smog": {"direction": "cost"}}}
    >>> urbanlab.grade(towns, system, screening=False).scores[["id", "closeness", "rank"]]
         id  closeness  rank
    0   Ayr      0.000     3
    1  Bath      0.875     1
    2  Cork      0.625     2
    """
    given = dict(locals())
    from urbanlab.studies.grade import study
    from urbanlab.studies.grade.options import GradeOptions

    options, system = GradeOptions.of(given), read_system(indicators)
    rows = open_table(table, ReadOptions.of(given), system.text_columns)
    return study.grade(rows, system, options, boundaries, boundaries_id)
