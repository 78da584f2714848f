"""`urbanlab.efficiency`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from urbanlab.tables.source import ReadOptions, TableSource, open_table

if TYPE_CHECKING:
    from urbanlab.studies.efficiency.study import Efficiency


def efficiency(
    table: TableSource,
    inputs: Sequence[str] | str,
    outputs: Sequence[str] | str,
    *,
    id: str | None = None,
    time: str | None = None,
    label: str | None = None,
    orientation: str = "input",
    returns: str = "constant",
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

    Parameters
    ----------
    table : DataFrame or path
        A row for each place, or for each place and period.
    inputs : list of str
        The columns of what a place uses.
    outputs : list of str
        The columns of what it makes.
    id : str, optional
        The column that names the places; by default the first of text that tells them apart.
    time : str, optional
        The column of periods, for the Malmquist index.
    label : str, optional
        A column of names to show, where the ids are codes.
    orientation : {"input", "output"}
        input: the same from less; output: more from the same.
    returns : {"constant", "variable"}
        The returns to scale behind ranks, peers and the Malmquist index.
    seed : int
        No result depends on it.
    sheet, header, encoding, decimal, sep, missing, keep_rows
        How to read a file: see `read`.

    Returns
    -------
    Efficiency
        With `scores`, `malmquist` and `notes`.

    Examples
    --------
    >>> import pandas as pd
    >>> towns = pd.DataFrame({"town": list("ABCDEF"), "work": [2, 4, 5, 8, 4, 5], "gdp": [2, 2, 4, 2, 3, 1]})
    >>> efficiency(towns, ["work"], ["gdp"]).scores["constant_returns"].round(2).tolist()
    [1.0, 0.5, 0.8, 0.25, 0.75, 0.2]
    """
    from urbanlab.studies.efficiency import study
    from urbanlab.tables.indicators.production import Production

    reading = ReadOptions(sheet, header, encoding, decimal, sep, missing, keep_rows)
    rows = open_table(table, reading, filter(None, (id, label)))
    columns = Production(inputs, outputs, id, time, label)
    return study.efficiency(rows, columns, orientation=orientation, returns=returns)
