"""Columns from any source under names of their own."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from urbanlab.core.wording import listing
from urbanlab.tables.reading.grid import Cells, Columns
from urbanlab.tables.reading.text import matches, shortened, trimmed
from urbanlab.tables.reading.vocabulary import pattern, says


def labelled(
    columns: list[tuple[str, Cells]], rows: np.ndarray, notes: Iterable[str] = (), **facts: Any
) -> Columns:
    """Name every column, and leave out those that have no name and tell nothing."""
    width, notes, flags = len(columns), list(notes), []
    if unpacked := _unpacked(columns):
        columns, facts = unpacked, facts | {"mark": "."}
    unnamed = [bool(pattern("no_name").fullmatch(name)) for name, _ in columns]
    names = [f"column {at + 1}" if unnamed[at] else name for at, (name, _) in enumerate(columns)]
    counts, taken, kept = Counter(names), set(names), dict[str, Cells]()
    for at, (name, (_, cells)) in enumerate(zip(names, columns, strict=True)):
        if counts[name] > 1:  # no repeat keeps the bare name, as either could be meant
            name = next(new for n in range(1, len(names) + 2) if (new := f"{name} ({n})") not in taken)
            taken.add(name)
            names[at] = name
        if not unnamed[at] or not (text := cells.shown):
            kept[name] = cells
        elif not kept and matches(text, r"^(0|[1-9]\d*)$").all() and matches(text, "^.{1,3}$").any():
            notes.append("Left out as row numbers: the first column, which has no name.")
        elif texts := text.drop_null().unique()[:99].to_pylist():
            if kept and text.null_count and all(says(cell, "flag") for cell in texts):
                flags.append(name)
            else:
                notes.append(f"A column with no name is called '{name}'.")
                kept[name] = cells
    if repeated := [shortened(name) for name, count in counts.items() if count > 1]:
        notes.append(f"Repeated names are numbered, as in 'name (2)': {listing(repeated)}.")
    notes += [f"Left out as flags of quality, with no name: {listing(flags)}."] * bool(flags)
    positions = {at + 1: name for at, name in enumerate(names[-width:]) if name in kept}
    return replace(Columns(kept, rows, tuple(notes), positions=positions), **facts)


def _unpacked(columns: list[tuple[str, Cells]]) -> list[tuple[str, Cells]]:
    r"""Eurostat's `sex,geo\TIME_PERIOD` as one column for each key, and its values without their flags."""
    (name, packed), *others = columns or [("", Cells())]
    if not (keys := re.fullmatch(r"(\w+(?:,\w+)*)\\+\w+", name)) or packed.text is None:
        return []
    names = keys[1].split(",")
    if not matches(packed.text, f"^[^,]*(,[^,]*){{{len(names) - 1}}}$").all():
        return []
    parts = pc.split_pattern(packed.text, ",")
    found = [(k, Cells(trimmed(pc.list_element(parts, n)), categorical=True)) for n, k in enumerate(names)]
    for name, cells in others:
        text = cells.text and pc.replace_substring_regex(cells.text, r"([\d:]) *[a-z]*(@[A-Z]+)?$", r"\1")
        found.append((name, Cells(text, cells.numbers)))
    return found
