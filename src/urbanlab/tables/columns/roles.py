"""From a user's table to a Dataset: which column is the place, the year, the target or an indicator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.options import Options
from urbanlab.core.wording import counted, listing
from urbanlab.tables.columns.identity import find_place_column, find_years, other_names, renamed_places
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.transform import MOST_CATEGORIES
from urbanlab.tables.reading.table import Table
from urbanlab.tables.spellings import respelled, spelling_key
from urbanlab.tables.target import read_target


@dataclass(frozen=True)
class Roles(Options):
    """The options of `conf/data/table.yaml` that give columns their part."""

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

    def __post_init__(self) -> None:
        if not isinstance(self.ordered, bool | list | tuple | None):
            raise UserError(
                f"data.ordered is true, false, or a list such as [low,mid,high], not {self.ordered}."
            )


def dataset_of(table: Table, roles: Roles, fold_column: str | None = None) -> Dataset:
    keys = roles.target, roles.id, roles.time, fold_column
    target_column, id_column, time_column, fold_column = (
        None if name is None or name is False else table.column(str(name)) for name in keys
    )
    if target_column and target_column in (id_column, time_column, fold_column):
        raise UserError(
            f"{table.name}: column '{target_column}' is the target, so it cannot have another part too."
        )
    dropped, kept, coded = (_columns(table, names) for names in (roles.drop, roles.keep, roles.categories))
    notes, target = list(table.notes), None
    if target_column:
        target = read_target(table, target_column, roles.levels, roles.binning, roles.ordered)
        notes += target.describe()

    others = table.frame.drop(columns=[name for name in (target_column, time_column, fold_column) if name])
    # A column of numbers with a stray word is text, but it names nothing: it is an error if it is used.
    labels = others.drop(columns=[*kept, *table.faults], errors="ignore")
    if roles.id is None:
        time = table.frame[time_column] if time_column else None
        if id_column := find_place_column(labels, time, table.name):
            notes.append(f"Column '{id_column}' names the places. Give data.id to choose another.")
    ids = _filled(table, id_column, "place") if id_column else row_numbers(table)

    labels = labels.drop(columns=[id_column, *dropped, *coded], errors="ignore")
    aliases = other_names(labels, ids)
    folds = [name for name in labels if name.casefold() in {"fold", "split"}]
    for kind, names in {"names": aliases, "folds": folds}.items():
        if names:
            notes.append(f"Left out as {kind}: {listing(names)}. data.keep brings a column back.")
    names = others.columns.difference([*filter(None, [id_column]), *dropped, *aliases, *folds], sort=False)
    if names.empty:
        raise UserError(f"{table.name}: no column is left as an indicator.")
    indicators = _indicators(table, names, coded, notes)
    if not time_column and (years := find_years(indicators)) is not None and years.nunique() > 1:
        notes.append(
            f"Column '{years.name}' is an indicator. If it is the period, give data.time={years.name}."
        )

    blocks = None
    if id_column:
        blocks = _same_places(ids, labels[aliases], notes)
    elif roles.id is None:
        blocks = _same_rows(indicators, ids, notes)
    themes = roles.themes or {}
    return Dataset(
        name=table.name,
        source=table.name,
        indicators=indicators,
        ids=ids.to_numpy(dtype=object),
        target=target,
        time=_filled(table, time_column, "time").to_numpy(dtype=object) if time_column else None,
        blocks=blocks,
        folds=_filled(table, fold_column, "fold").to_numpy(dtype=object) if fold_column else None,
        themes={name: theme for theme in themes for name in _columns(table, themes[theme])},
        trusted=tuple(kept),
        id_column=id_column,
        time_column=time_column,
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


def _same_places(ids: pd.Series, aliases: pd.DataFrame, notes: list[str]) -> np.ndarray | None:
    """One label for the ids that are one place, where some are."""
    joined = renamed_places(aliases, ids)
    joined = ids.map({name: spelling_key(name) for name in ids.unique()}) if joined is None else joined
    first = ids.groupby(joined.to_numpy()).transform("first")
    if first.equals(ids):
        return None
    pairs = dict.fromkeys(f"{one} and {other}" for one, other in zip(first, ids, strict=True) if one != other)
    notes.append(f"Kept on one side of the split, since they seem to be one place: {listing(pairs)}.")
    return first.to_numpy(dtype=object)


def _same_rows(indicators: pd.DataFrame, ids: pd.Series, notes: list[str]) -> np.ndarray | None:
    """Copies of a row stay together. Among coarse indicators, rows are equal by chance."""
    hashes = pd.util.hash_pandas_object(indicators, index=False)
    copies = int(hashes.duplicated().sum())
    if not copies or hashes.nunique() > 2 * indicators.nunique().max() or hashes.nunique() < 30:
        return None
    notes.append(f"Copies of another row, kept on its side of the split: {counted(copies, 'row')}.")
    return ids.groupby(hashes).transform("first").to_numpy(dtype=object)
