"""Buildings as the rows of a Dataset: their ids, labels, blocks and attributes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import counted, listing
from urbanlab.geo.buildings.city import City
from urbanlab.geo.buildings.tags import IDENTIFIER, with_amounts
from urbanlab.geo.buildings.venues import describes_the_venue
from urbanlab.tables.features.transform import MOST_CATEGORIES
from urbanlab.tables.source import ReadOptions, TableSource, open_table

OWN = "own columns"
_LEAST_FILLED = 0.01


def named_column(city: City, name: str | None, usual: str) -> str | None:
    """A column that the user names must exist. The usual one may be absent."""
    if name is None:
        return None
    return city.table.find(name) if name == usual else city.table.column(str(name))


def ids_of(city: City, column: str | None) -> np.ndarray:
    if column is None or 2 * city.table.labels(column).loc[city.footprints.index].nunique() < len(
        city.shapes
    ):
        cause = f"'{column}' does not tell the footprints apart" if column else "no column of ids is named"
        city.notes.append(f"{city.name}: the ids are feature numbers, since {cause}.")
        return city.footprints.index.to_numpy().astype(str).astype(object)
    ids = labels_of(city, column, "Fill it in, or train with data.id=null to number the features.")
    if repeats := int(ids.duplicated().sum()):
        city.notes.append(
            f"{city.name}: ids repeat in {counted(repeats, 'footprint')}: {listing(ids[ids.duplicated()])}."
        )
    return ids.to_numpy(dtype=object)


def labels_of(city: City, column: str, remedy: str) -> pd.Series:
    labels = city.table.labels(column).loc[city.footprints.index]
    if labels.isna().any():
        raise UserError(
            f"{city.name}, column '{labels.name}', feature {labels.isna().idxmax()}: the value is missing. "
            f"{remedy}"
        )
    return labels


def numbers_of(city: City, column: str | None) -> np.ndarray | None:
    found = column and city.table.find(column)
    return city.table.numbers(found).loc[city.footprints.index].to_numpy() if found else None


def join_side_table(
    city: City, source: TableSource | None, id_column: str | None, text: Sequence[str] = ()
) -> None:
    """Add a table's columns to the footprints that have its ids. They replace any of the same name."""
    if source is None:
        return
    if id_column is None:
        raise UserError(f"A side table is joined by id, and {city.name} has none. Name its column as id.")
    side = open_table(source, ReadOptions(keep_rows=True), [id_column, *text])
    if not (key := side.find(id_column)):
        raise UserError(f"{side.name} needs the column of ids, '{id_column}'. It has {listing(side.frame)}.")
    keys, ids = side.labels(key).dropna(), city.table.labels(id_column)
    if (
        not keys.isin(ids).any()
        or keys.str.lstrip("0").isin(ids.str.lstrip("0")).sum() > keys.isin(ids).sum()
    ):
        # A spreadsheet drops the zeros that an id starts with.
        keys, ids = keys.str.lstrip("0"), ids.str.lstrip("0")
    if keys.duplicated().any():
        raise UserError(
            f"{side.name} has several rows for the ids {listing(keys[keys.duplicated()].unique())}."
        )
    if not (matched := keys.isin(ids)).any():
        raise UserError(
            f"No id of {side.name} ({listing(keys.head(3))}) is one of {city.name} ({listing(ids.head(3))})."
        )
    columns = side.indicators([name for name in side.frame if name != key])
    columns = with_amounts(columns, None).loc[keys.index].set_axis(keys).reindex(ids).set_axis(ids.index)
    frame = city.table.frame.drop(columns=[found for name in columns if (found := city.table.find(name))])
    faults = {name: fault for name, fault in city.table.faults.items() if name in frame}
    city.table = replace(city.table, frame=frame.join(columns), faults=faults)
    city.notes.append(
        f"{side.name}: {counted(matched.sum(), 'row')} joined by '{key}', and {(~matched).sum():,} match no "
        f"building. {counted((~ids.isin(keys)).sum(), 'building')} got no row."
    )


def own_attributes(city: City, taken: Sequence[str], of_use: bool) -> pd.DataFrame:
    """The file's columns that describe a building. A note says why each of the others is left out.

    Where the target is `of_use`, such as a venue or a class, the tags of a building's use would give it away.
    """
    frame = city.table.frame.drop(columns=[city.table.column(str(name)) for name in taken])
    frame = frame.loc[city.footprints.index]
    tests = {
        "identifiers": lambda column: IDENTIFIER.fullmatch(column.name),
        "nearly empty": lambda column: column.notna().mean() < _LEAST_FILLED,
        "giving the label away": lambda column: of_use and describes_the_venue(column),
        "free text": lambda column: (
            column.dtype.kind != "f"
            and column.name not in city.table.faults
            and column.value_counts(normalize=True).head(MOST_CATEGORIES).sum() < 0.5
        ),
    }
    for reason, applies in tests.items():
        if names := [name for name in frame if applies(frame[name])]:
            frame = frame.drop(columns=names)
            city.notes.append(f"Left out as {reason}: {listing(names)}.")
    return city.table.indicators(frame.columns).loc[city.footprints.index].reset_index(drop=True)


def measured_name(name: str, own: Collection[str]) -> str:
    """A measure whose name one of the user's columns has taken is marked as measured."""
    return f"{name} (measured)" if name in own else name


def joined(
    own: pd.DataFrame, measured: Mapping[str, pd.DataFrame]
) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """All the attributes, and their names by where they come from."""
    parts, names = {OWN: own}, set(own)
    for group, part in measured.items():
        parts[group] = part.rename(columns=lambda name: measured_name(name, names))
        names.update(parts[group])
    return pd.concat(parts.values(), axis=1), {
        group: list(part) for group, part in parts.items() if part.shape[1]
    }
