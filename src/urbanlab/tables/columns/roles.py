"""From a user's table to a Dataset: which column is the place, the year, the target or an indicator."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.options import Options
from urbanlab.core.wording import listing
from urbanlab.tables.columns.identity import find_place_column, names_by_id, other_names, same_places
from urbanlab.tables.columns.keys import find_years, sole_number
from urbanlab.tables.columns.repeats import find_repeats
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.transform import MOST_CATEGORIES
from urbanlab.tables.reading.table import Table
from urbanlab.tables.spellings import respelled
from urbanlab.tables.target import read_target

log = logging.getLogger(__name__)

# An id with more values than this share of the rows may be a key of rows, and not of places.
_ROW_KEY = 0.7


@dataclass(frozen=True)
class Roles(Options):
    """The options of `data=table` that give columns their part."""

    target: str | None
    levels: int | None
    binning: str
    ordered: bool | Sequence[object] | None
    id: str | bool | None
    time: str | None
    drop: Sequence[str]
    keep: Sequence[str]
    themes: Mapping[str, Sequence[str]] | None
    categories: Sequence[str]
    horizon: int | None = None
    """With one, the target's own past is an indicator, and the table needs no other."""

    def __post_init__(self) -> None:
        if not isinstance(self.ordered, bool | list | tuple | None):
            raise UserError(
                f"data.ordered is true, false, or a list such as [low,mid,high], not {self.ordered}."
            )


def dataset_of(
    table: Table, roles: Roles, fold_column: str | None = None, region: str | None = None
) -> Dataset:
    keys = roles.target, roles.id, roles.time, fold_column
    target_column, id_column, time_column, fold_column = (
        None if name is None or name is False else table.column(str(name)) for name in keys
    )
    if target_column and target_column in (id_column, time_column, fold_column):
        raise UserError(
            f"{table.name}: column '{target_column}' is the target, so it cannot have another part too."
        )
    dropped, kept, coded = (_columns(table, names) for names in (roles.drop, roles.keep, roles.categories))
    regions = _columns(table, [region] if region else [])
    coded += regions
    notes, target = list(table.notes), None
    if target_column:
        target = read_target(table, target_column, roles.levels, roles.binning, roles.ordered)
        notes += target.describe()
        for note in target.describe():
            if note.startswith("With no target") and not roles.horizon:
                log.warning(note)

    others = table.frame.drop(columns=[name for name in (target_column, time_column, fold_column) if name])
    # A column of numbers with a stray word is text, but it names nothing: it is an error if it is used.
    sound = others.drop(columns=[*table.faults, *regions], errors="ignore")
    labels = sound.drop(columns=[*kept, *([] if roles.horizon else sole_number(sound))], errors="ignore")
    time = table.frame[time_column] if time_column else find_years(sound)
    repeats = None
    if not id_column or table.frame[id_column].nunique() > len(others) * _ROW_KEY:
        repeats = find_repeats(sound, time, target)
    if roles.id is None and (id_column := find_place_column(labels, time, repeats, table.name)):
        notes.append(f"Column '{id_column}' names the places. Give data.id to choose another.")
    ids = _filled(table, id_column, "place") if id_column else row_numbers(table)

    labels = labels.drop(columns=[id_column, *dropped, *coded], errors="ignore")
    aliases = other_names(labels, ids)
    if repeats and roles.id is not False and repeats.column in labels.columns.difference(aliases):
        aliases.append(str(repeats.column))
    unused = _unused(others.drop(columns=[id_column, *dropped, *kept], errors="ignore"), aliases)
    for kind, names in unused.items():
        _warn(notes, f"Left out as {kind}: {listing(names)}. data.keep brings a column back.")
    left_out = [*filter(None, [id_column]), *dropped, *chain(*unused.values())]
    if (used := others.columns.difference(left_out, sort=False)).empty and not roles.horizon:
        raise UserError(f"{table.name}: no column is left as an indicator.")
    indicators = _indicators(table, used, coded, notes)
    if not time_column and (years := find_years(indicators)) is not None and years.nunique() > 1:
        notes.append(
            f"Column '{years.name}' is an indicator. If it is the period, give data.time={years.name}."
        )

    copies, evidence = same_places(ids, bool(id_column), labels[aliases], repeats, indicators, target)
    if evidence and roles.id is False:
        copies = None
        _warn(
            notes, f"With data.id=false, scores may be too high, since places repeat: {'; '.join(evidence)}."
        )
    elif evidence:
        _warn(
            notes, f"Kept on one side of the split, since they seem to be one place: {'; '.join(evidence)}."
        )
    themes = roles.themes or {}
    return Dataset(
        name=table.name,
        source=table.name,
        indicators=indicators,
        ids=ids.to_numpy(dtype=object),
        target=target,
        time=_filled(table, time_column, "time").to_numpy(dtype=object) if time_column else None,
        blocks=copies,
        copies=copies,
        folds=_filled(table, fold_column, "fold").to_numpy(dtype=object) if fold_column else None,
        themes={name: theme for theme in themes for name in _columns(table, themes[theme])},
        trusted=tuple(kept),
        percentages=table.percentages,
        id_column=id_column,
        time_column=time_column,
        names=names_by_id(labels[aliases], ids.to_numpy(dtype=object)),
        notes=tuple(notes),
    )


def row_numbers(table: Table) -> pd.Series:
    return pd.Series(np.arange(1, len(table.frame) + 1).astype(str))


def _columns(table: Table, names: Sequence[str] | None) -> list[str]:
    listed = names if isinstance(names, list | tuple) else [] if names is None else [names]
    return [table.column(str(name)) for name in listed]


def _filled(table: Table, name: str, role: str) -> pd.Series:
    labels = table.labels(name)
    if labels.isna().any():
        row = labels.index[labels.isna().to_numpy()][0]
        raise UserError(f"{table.name}, column '{name}', row {row}: the {role} is missing.")
    return labels


def _indicators(table: Table, names: pd.Index, coded: list[str], notes: list[str]) -> pd.DataFrame:
    frame = table.indicators(names.difference(coded, sort=False))
    frame = frame.assign(**{name: table.labels(name).to_numpy() for name in coded if name in names})[names]
    frame = frame.reset_index(drop=True)
    for name in frame.select_dtypes(exclude="number"):
        frame[name], changes = respelled(frame[name])
        if changes:
            notes.append(f"Column '{name}': read {listing(changes)}.")
        if frame[name].nunique() > MOST_CATEGORIES:
            notes.append(f"Column '{name}': only its {MOST_CATEGORIES} commonest values are told apart.")
    return frame


def _unused(frame: pd.DataFrame, aliases: list[str]) -> dict[str, list[str]]:
    """The columns that are no indicators, by the reason."""
    same = [name for name in frame if frame[name].head(100).nunique(dropna=False) == 1]
    same = [name for name in same if frame[name].nunique(dropna=False) == 1]
    kinds = {
        "names": aliases,
        "folds": [name for name in frame if name.casefold() in {"fold", "split"} and name not in same],
        "empty": [name for name in same if frame[name].hasnans],
        "the same in every row": [name for name in same if not frame[name].hasnans],
    }
    return {kind: names for kind, names in kinds.items() if names}


def _warn(notes: list[str], note: str) -> None:
    notes.append(note)
    log.warning(note)
