"""Two places of one name in different sources, given away by a column such as their state."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.studies.panel.sources import Reading
from urbanlab.tables.place_names import candidates
from urbanlab.tables.reading.text import name_key
from urbanlab.tables.reading.vocabulary import says

_AREAS = ("state_column", "area_column", "code_column")


class _Label(NamedTuple):
    """What one column of a source says of each place."""

    reading: Reading
    header: str
    values: dict[int, str]
    area: str | None
    """Which of `_AREAS` it is, if any. Those stay the same over time."""


def check_namesakes(
    readings: Sequence[Reading], codes: Mapping[str, Mapping[str, int]], may_differ: Collection[str]
) -> None:
    """`codes` gives, for each source, the number of the place that each of its ids was matched to."""
    earlier: dict[str, list[_Label]] = defaultdict(list)
    for reading in readings:
        own = list(_labels(reading, codes[reading.name], may_differ))
        for kind, label in own:
            for other in earlier[kind]:
                if (label.area or _at_one_time(reading, other.reading)) and (odd := _odd(other, label)):
                    raise _error(other, label, odd, codes)
        for kind, label in own:  # fifty sources may all say the same
            if not any(label.values == other.values for other in earlier[kind]):
                earlier[kind].append(label)


def _labels(
    reading: Reading, codes: Mapping[str, int], may_differ: Collection[str]
) -> Iterator[tuple[str, _Label]]:
    """Each column that is constant within places, and what makes it comparable with another source's."""
    assert reading.ids is not None
    table, source, places = reading.table, reading.source, None
    keys = {table.find(name) for name in (*source.id, *source.time, *may_differ)}
    # A value that goes into the panel is compared there, cell by cell.
    taken = {header for block in reading.blocks for header in block.headers.values()}
    for header, dtype in zip(table.frame.columns, table.frame.dtypes, strict=True):
        area = next((kind for kind in _AREAS if says(header, kind)), None)
        if header in keys or not (area or (dtype.kind != "f" and header not in taken)):
            continue
        places = reading.ids.map(codes).to_numpy() if places is None else places
        pairs = pd.DataFrame({"place": places, "value": table.labels(header).array[reading.ids.index]})
        pairs = pairs.dropna().drop_duplicates().drop_duplicates("place", keep=False)
        values = dict(zip(pairs["place"].tolist(), pairs["value"].tolist(), strict=True))
        yield area if area == "state_column" else name_key(header), _Label(reading, header, values, area)


def _at_one_time(one: Reading, other: Reading) -> bool:
    return not (one.periods and other.periods) or not set(one.periods).isdisjoint(other.periods)


def _odd(one: _Label, other: _Label) -> list[int]:
    """The places on which the columns disagree. If most do, as with OH and Ohio, they are not comparable."""
    first, second = one.values, other.values
    if not (odd := [place for place, value in first.items() if second.get(place, value) != value]):
        return []
    alike = candidates({first[place] for place in odd}, {second[place] for place in odd})
    odd = [place for place in odd if second[place] not in alike[first[place]]]
    # The counties of two states disagree on all of the few names that they share.
    compared = max(min(len(first), len(second)), 2) if one.area in _AREAS[:2] else len(first.keys() & second)
    return odd if 2 * len(odd) <= compared else []


def _error(one: _Label, other: _Label, odd: list[int], codes: Mapping[str, Mapping[str, int]]) -> UserError:
    def said(label: _Label) -> str:
        reading = label.reading
        assert reading.ids is not None
        at = (reading.ids.map(codes[reading.name]) == odd[0]).idxmax()
        return f"{label.values[odd[0]]} in {reading.name}, row {reading.table.frame.index[at]}"

    names = {place: name for name, place in codes[other.reading.name].items()}
    return UserError(
        f"{listing(names[place] for place in odd)}: one name for two places? The {other.header} of "
        f"{names[odd[0]]} is {said(one)}, but {said(other)}. To keep them apart, give the sources "
        f"id: [{other.header}, {other.reading.source.id[-1]}], or rename one with its source's places. "
        f"If they are one place, add to the recipe may_differ: [{other.header}]."
    )
