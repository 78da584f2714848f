"""From a user's table to a Dataset: which column is the place, the year, the target or an indicator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError, listing
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.identity import find_place_column, other_names
from urbanlab.tables.reading.table import Table
from urbanlab.tables.target import read_target


@dataclass(frozen=True)
class Roles:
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


def dataset_of(table: Table, roles: Roles, fold_column: str | None = None) -> Dataset:
    def column(name: object) -> str | None:
        return None if name is None or name is False else table.column(str(name))

    target_column, id_column, time_column, fold_column = map(
        column, (roles.target, roles.id, roles.time, fold_column)
    )
    dropped, kept = (
        [table.column(str(name)) for name in _listed(names)] for names in (roles.drop, roles.keep)
    )
    target = (
        read_target(table, target_column, roles.levels, roles.binning, roles.ordered)
        if target_column
        else None
    )
    notes = [*table.notes, *(target.describe() if target else [])]
    if target and target.classes and target.ordered and not target.cuts and roles.ordered is None:
        notes.append("Numbers are taken as ordered levels. Give data.ordered=false if they have no order.")

    others = table.frame.drop(columns=[name for name in (target_column, time_column, fold_column) if name])
    if roles.id is None:
        time = table.frame[time_column] if time_column else None
        id_column = find_place_column(others.drop(columns=kept, errors="ignore"), time, table.name)
        if id_column:
            notes.append(f"Column '{id_column}' names the places. Give data.id to choose another.")
    ids = _filled(table, id_column, "place") if id_column else row_numbers(table)

    candidates = others.drop(columns=[id_column, *dropped], errors="ignore")
    left_out = {
        "names, not indicators": other_names(candidates, ids),
        "folds, not indicators": [name for name in candidates if name.casefold() in {"fold", "split"}],
    }
    for reason, names in left_out.items():
        if names := [name for name in names if name not in kept and name in candidates]:
            candidates = candidates.drop(columns=names)
            notes.append(f"Left out as {reason}: {listing(names)}. data.keep brings a column back.")
    if candidates.shape[1] == 0:
        raise UserError(f"{table.name}: no column is left as an indicator.")

    return Dataset(
        name=table.name,
        source=table.name,
        indicators=table.indicators(candidates.columns).reset_index(drop=True),
        ids=ids.to_numpy(dtype=object),
        target=target,
        time=_filled(table, time_column, "time").to_numpy(dtype=object) if time_column else None,
        folds=_filled(table, fold_column, "fold").to_numpy(dtype=object) if fold_column else None,
        themes={
            table.column(str(name)): theme for theme, names in (roles.themes or {}).items() for name in names
        },
        trusted=tuple(kept),
        id_column=id_column,
        time_column=time_column,
        notes=tuple(notes),
    )


def _listed(names: Sequence[str] | None) -> Sequence[str]:
    return names if isinstance(names, list | tuple) else [] if names is None else [str(names)]


def row_numbers(table: Table) -> pd.Series:
    return pd.Series(np.arange(1, len(table.frame) + 1).astype(str))


def _filled(table: Table, name: str, role: str) -> pd.Series:
    labels = table.labels(name)
    if labels.isna().any():
        row = labels.index[labels.isna().to_numpy()][0]
        raise UserError(f"{table.name}, column '{name}', row {row}: the {role} is missing.")
    return labels
