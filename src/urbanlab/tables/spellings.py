"""Labels that are the same but for their spelling: High and high, TRUE and 1, 01 and 1.0."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from urbanlab.tables.reading.text import name_key

_TRUTH = {"true": "1", "false": "0"}


def spelling_key(label: object) -> str:
    key = name_key(str(label)).removesuffix(".")
    number = re.fullmatch(r"(-?)0*(\d+)(\.0+)?", key)
    return number[1] + number[2] if number else _TRUTH.get(key, key)


def spelling_keys(labels: pd.Index) -> np.ndarray:
    return np.array([spelling_key(label) for label in labels.tolist()], dtype=object)


def commonest(labels: pd.Series) -> pd.Index:
    """The different labels, most frequent first, in an order that does not depend on that of the rows."""
    return labels.value_counts().sort_index().sort_values(ascending=False, kind="stable").index


def respelled(labels: pd.Series, known: Iterable[str] | None = None) -> tuple[pd.Series, list[str]]:
    """Each label in its `known` spelling, or else in its commonest, and the changes that were made."""
    present = commonest(labels)
    usual = {spelling_key(label): label for label in reversed(list(present if known is None else known))}
    changes = {label: usual.get(spelling_key(label), label) for label in present}
    return labels.map(changes).astype("str"), [
        f"'{old}' as '{new}'" for old, new in changes.items() if old != new
    ]
