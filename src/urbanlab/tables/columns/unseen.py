"""A table of new places, matched by column name to what a model was trained on."""

import logging
from collections.abc import Sequence
from itertools import chain, compress

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError, nearest
from urbanlab.core.wording import counted, listing
from urbanlab.tables.columns.roles import row_numbers
from urbanlab.tables.columns.units import other_units
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.transform import Transform, known_categories
from urbanlab.tables.missing import codes_beyond
from urbanlab.tables.reading.table import ReadOptions, Table
from urbanlab.tables.spellings import commonest, respelled

log = logging.getLogger(__name__)


def unseen_dataset(
    table: Table,
    reading: ReadOptions,
    id: str | None,
    id_column: str | None,
    time_column: str | None,
    transforms: Sequence[Transform],
    check_units: bool,
    trained_periods: Sequence[str] = (),
    has_past: bool = False,
) -> Dataset:
    """Read new places. `id` is the user's choice for this table; the two columns are those of training.

    `trained_periods` tells how many years of growth may lie between the training rows and these. Where a
    place `has_past` values, those fill its gaps.
    """
    numbers = list(dict.fromkeys(name for transform in transforms for name in transform.numbers))
    categories = known_categories(transforms)
    id_column = str(id or id_column or "id")
    if absent := [name for name in _learned(transforms) if not table.find(name)]:
        unused = table.frame.columns.difference([table.find(name) or "" for name in (*numbers, *categories)])
        hint = f" It has '{near}'." if (near := nearest(absent[0], unused)) else ""
        raise UserError(f"{table.name} lacks columns that the model was trained on: {listing(absent)}.{hint}")

    def labels(name: str | None) -> np.ndarray | None:
        return table.labels(name).to_numpy(dtype=object) if name and table.find(name) else None

    blank = np.full(len(table.frame), np.nan)
    indicators = pd.DataFrame(
        {name: table.numbers(name).to_numpy() if table.find(name) else blank for name in numbers}
        | {name: labels(name) for name in categories}
    )
    trained, time = transforms[0], labels(time_column)
    changes = _blank_codes(indicators, trained) if reading.missing is None or len(reading.missing) else []
    for change in changes:
        log.warning(change)
    notes = [*table.notes, *changes]
    if factors := other_units(indicators, trained.magnitudes or {}, _years_between(trained_periods, time)):
        columns = (f"'{name}' is about {float(f'{factor:.2g}'):,g} times" for name, factor in factors.items())
        problem = (
            f"{table.name} seems to be in other units than in training: column {listing(columns)} as large."
        )
        if check_units:
            raise UserError(f"{problem} Convert it, or give check_units=false if the change is real.")
        log.warning(problem)
    warn_of_strange_numbers(indicators, trained, has_past)
    for name, known in categories.items():
        indicators[name] = as_learned(f"Column '{name}'", indicators[name], known)
    ids = labels(table.column(id_column) if id else id_column)
    named = None if ids is None else id_column
    if ids is None:
        ids = row_numbers(table).to_numpy(dtype=object)
        notes.append(
            f"There is no column '{id_column}', so the ids are row numbers. Give id=<column> for names."
        )
    return Dataset(
        table.name, indicators, ids, source=table.name, time=time, id_column=named, notes=tuple(notes)
    )


def _learned(transforms: Sequence[Transform]) -> list[str]:
    """The columns that a new table needs: not those that were empty or constant in the training rows."""
    varied = ([*compress(each.numbers, each.greatest > each.least), *each.flagged] for each in transforms)
    return list(dict.fromkeys(chain(*varied, known_categories(transforms))))


def _blank_codes(indicators: pd.DataFrame, trained: Transform) -> list[str]:
    """A few new rows cannot show that -999 is a code for no value, but the training range can."""
    found = []
    for name, least, greatest in zip(trained.numbers, trained.least, trained.greatest, strict=True):
        if greatest > least and (codes := codes_beyond(indicators[name].to_numpy(), least, greatest)).any():
            values = listing(f"{code:.12g}" for code in indicators[name][codes].unique())
            found.append(f"{name} ({values} in {counted(int(codes.sum()), 'row')})")
            indicators[name] = indicators[name].mask(codes)
    advice = "If they are real values, set the option missing=[]."
    return [f"Left out as codes for no value: {listing(found, 40)}. {advice}"] if found else []


def _years_between(trained: Sequence[str], new: np.ndarray | None) -> float:
    """From the middle year of training to that of the new rows, or 0 where either is unknown."""
    first, second = (
        pd.Series(each, dtype="str")
        .drop_duplicates()
        .str.extract(r"((?:19|20)\d\d)")[0]
        .astype(float)
        .median()
        for each in (trained, () if new is None else new)
    )
    return float(np.nan_to_num(second - first))


def as_learned(name: str, labels: pd.Series, known: Sequence[str]) -> pd.Series:
    """Categories in the model's spelling. A warning names those that it does not know."""
    labels = labels.where(labels.isin(known), respelled(labels, known)[0])
    if (new := labels.notna() & ~labels.isin(known)).any():
        log.warning(
            f"{name}: {new.mean():.0%} of the values were not learned, and are taken as missing: "
            f"{listing(commonest(labels[new]))}. The model knows {listing(known)}."
        )
    return labels


def warn_of_strange_numbers(indicators: pd.DataFrame, transform: Transform, has_past: bool = False) -> None:
    middle = indicators[transform.numbers].median()
    low, high, width = transform.least, transform.greatest, transform.greatest - transform.least
    beyond = (middle > high + width) | (middle < np.where(low > 0, low / 2, low - width))
    if (beyond := beyond & (width > 0)).any():
        names = listing(middle.index[beyond])
        log.warning("Far outside the training range, so check the units before you trust this: %s.", names)
    if has_past:
        return
    if (empty := middle.isna() & (width > 0)).any():
        log.warning("Empty in every row, so the training median is used: %s.", listing(middle.index[empty]))
    if blank := int(indicators.isna().all(axis=1).sum()):
        log.warning("With no indicator at all, a prediction means nothing: %s.", counted(blank, "row"))
