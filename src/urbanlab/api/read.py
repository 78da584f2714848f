"""`urbanlab.read`: a table as every verb sees it."""

from collections.abc import Sequence

import pandas as pd

from urbanlab.tables.source import ReadOptions, TableSource, open_table


def read(
    path: TableSource,
    *,
    sheet: str | int | None = None,
    header: int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    sep: str | None = None,
    missing: Sequence[float | str] | None = None,
    keep_rows: bool = False,
) -> pd.DataFrame:
    """Read a table as every verb reads it.

    Titles, units, totals and footnotes are left out, and numbers are read however they were typed.
    Rows, columns and values that were left out are named in warnings of the logger ``urbanlab``.

    Parameters
    ----------
    path
        The table's file, or a DataFrame.
    sheet
        A workbook's sheet, by name or by position from 1.
    header
        The row where the column names start, counted from 1; 0 if there are none.
    encoding
        The encoding of a text file, such as gbk.
    decimal
        The decimal mark: point or comma.
    sep
        What separates the cells of a text file: one character, or tab, comma, semicolon, space or bar.
    missing
        Codes that mean "no value", such as [-999]. A code like 9999 that lies far from the rest of its
        column is missing anyway, unless this is the empty list.
    keep_rows
        Keep the rows that look like totals, headings, units or footnotes.

    Returns
    -------
    pandas.DataFrame
        Columns of float64 or text, with one row for each place, or for each place and year.

    Examples
    --------
    >>> import pandas as pd, urbanlab
    >>> typed = pd.DataFrame({"town": ["Ayr", "Bath", "Cork"], "jobs": ["1,200.5", "980", "n/a"]})
    >>> urbanlab.read(typed)["jobs"].tolist()
    [1200.5, 980.0, nan]
    """
    options = ReadOptions(sheet, header, encoding, decimal, sep, missing, keep_rows)
    return open_table(path, options).frame.reset_index(drop=True)
