"""Tables for reading: names for places, and words for columns."""

import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd

from urbanlab.tables.indicators.places import names_of

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
TABLES: dict[str, dict[str, Any]] = _WORDS["tables"]


def header(column: str) -> str:
    """A column's name as a reader wants it. One that is not in the form of ours is the user's, and stays.

    >>> [header(name) for name in ("rank_best", "type_2_share", "pH")]
    ['Best rank', 'Type 2 share', 'pH']
    """
    if column in _WORDS["headers"]:
        return _WORDS["headers"][column]
    if not re.fullmatch("[a-z]+(_[a-z0-9]+)*", column):
        return column
    return re.sub(r"^p_(?=\d+$)", "probability of grade ", column).replace("_", " ").capitalize()


def for_reading(table: pd.DataFrame, as_typed: Collection[str] = ()) -> pd.DataFrame:
    """One column of names, and headers as words. The ids stay as the index, for the maps."""
    if "id" in table:
        table = (
            table.assign(id=names_of(table))
            .drop(columns=["name", "time"], errors="ignore")
            .set_axis(pd.Index(table["id"]))
        )
    if truths := [name for name, kind in table.dtypes.items() if pd.api.types.is_bool_dtype(kind)]:
        table = table.assign(**{name: table[name].map({True: "yes", False: "no"}) for name in truths})
    return table.rename(columns={name: header(name) for name in table if name not in as_typed})
