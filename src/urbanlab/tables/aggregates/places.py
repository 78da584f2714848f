"""A table as one row for each place. Sums and means carry over when a place's periods are added up."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from urbanlab.tables.reading.text import numbers_as_text
from urbanlab.tables.reading.vocabulary import says


@dataclass(frozen=True)
class Places:
    of_row: np.ndarray  # the place that each row of the table belongs to
    names: list[pa.Array]  # the columns that name each place, the most varied first
    groups: list[pa.Array]  # the columns that name larger areas
    ids: list[pa.Array]  # the first column of numbers, if they are whole
    values: np.ndarray  # by place and column, with 0 for what is missing
    distinct: bool  # the names tell the places apart, and are no categories
    eurostat: bool  # the places are its geo


def find_places(texts: dict[str, pa.Array], numbers: dict[str, np.ndarray], rows: int) -> Places:
    """The place is the most varied label that is no period, or else a first column of repeated ids."""
    labels = dict(list(texts.items())[:8])
    coded = {name: text.dictionary_encode("encode") for name, text in labels.items()}
    first, head = next(iter(numbers.items()), ("", np.array([np.nan])))
    ids = (
        {first: numbers_as_text(head)}
        if (head[:50] == np.floor(head[:50])).all() and not (abs(head[:50] - 1950) < 150).all()
        else {}
    )
    for name, text in ids.items():
        found = text.dictionary_encode("encode")
        if (
            2 * max([0, *(len(other.dictionary) for other in coded.values())])
            < len(found.dictionary)
            <= rows / 2
        ):
            labels[name], coded[name] = text, found
    variety = {name: len(found.dictionary) for name, found in coded.items()}

    def rank(name: str) -> tuple[bool, int]:
        """Total as a sex or an age group adds no variety."""
        some = [] if name == next(iter(coded)) else coded[name].dictionary[:30].drop_null().to_pylist()
        return name != "geo", sum(says(label, "total") for label in some) - variety[name]

    ranked = sorted((name for name in coded if not says(coded[name][0].as_py() or "", "period")), key=rank)
    of_row, crossed, count = np.arange(rows), set[str](), variety[ranked[0]] if ranked else rows
    told_apart = count
    if 3 * count < 2 * rows + 2 and ranked:
        columns = numbers | {name: found.indices.to_numpy() for name, found in coded.items()}
        place = columns.pop(ranked[0]).astype(np.int64)
        crossed, told_apart = _crossed(place, count, columns)
        of_row = place if crossed and told_apart >= 0.9 * rows else of_row

    measures = [column for name, column in numbers.items() if name not in crossed and name not in labels]
    values = np.array(measures[: 12 if rows < 20_000 else 4]).reshape(-1, rows)
    values[~(np.abs(values) < 1e100)] = 0
    if of_row.max() + 1 < rows:
        values = np.array([np.bincount(of_row, column) for column in values]).reshape(-1, count)
        starts = np.unique(of_row, return_index=True)[1]
        labels, ids = ({name: text.take(starts) for name, text in part.items()} for part in (labels, ids))
    names = [labels[name] for name in ranked if name not in crossed and variety[name] >= 0.9 * count]
    groups = [labels[name] for name in ranked if name not in crossed and variety[name] < 0.9 * count]
    return Places(
        of_row,
        names,
        groups,
        [text for name, text in ids.items() if name not in {*labels, *crossed}],
        values.T,
        3 * told_apart >= rows,
        any(name.lower() in ("geo", "geo (codes)") for name in ranked),
    )


def _crossed(place: np.ndarray, count: int, columns: dict[str, np.ndarray]) -> tuple[set[str], int]:
    """The columns that fill a grid with the place, as years do, and how many rows they tell apart with it."""
    crossed, most = set[str](), min(2 * len(place) / count, 150)
    few = (name for name, column in columns.items() if len(pd.unique(column[:200])) <= most)
    coded = {name: pd.factorize(columns[name], use_na_sentinel=False) for name in few}
    for name, (levels, found) in sorted(coded.items(), key=lambda item: -len(item[1][1])):
        if 1 < len(found) <= 2 * len(place) / count:
            key, cells = pd.factorize(place * len(found) + levels)
            if 2 * len(cells) > count * len(found) and len(cells) > 1.2 * count:
                crossed, place, count = crossed | {name}, key, len(cells)
    return crossed, count
