"""From the options that say where places are to a Dataset's location and regions."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.options import Options
from urbanlab.core.wording import counted, listing
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.location.coordinates import named_columns, read_location, usual_columns
from urbanlab.tables.location.maps import joined_location, location_of
from urbanlab.tables.location.points import Location
from urbanlab.tables.location.regions import NOWHERE, spatial_blocks, whole_places
from urbanlab.tables.place_names import match_places
from urbanlab.tables.reading.table import Table
from urbanlab.tables.spellings import respelled
from urbanlab.tables.splits import FEWEST_PLACES

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Where(Options):
    """The options of `TableDataModule` that say where its places are."""

    coordinates: Sequence[str] | bool | None
    boundaries: Any
    boundaries_id: str | None
    region: str | bool | None

    @property
    def region_column(self) -> str | None:
        return None if self.region is None or isinstance(self.region, bool) else str(self.region)


def located(dataset: Dataset, table: Table, where: Where) -> Dataset:
    """The Dataset of that table, with whatever location and regions it has."""
    notes = list(dataset.notes)
    location = _location(dataset, table, where, notes)
    if location:
        places = len(np.unique(dataset.groups[location.known]))
        spread = places and np.ptp(location.coordinates[location.known], axis=0).any()
        if places < FEWEST_PLACES or not spread:
            cause = (
                "all places lie at one point" if places >= FEWEST_PLACES else f"only {places} places have one"
            )
            _warn(notes, f"{table.name}: the location is not used, since {cause}.")
            location = None
        else:
            _say_unlocated(dataset, location, notes)
    column = where.region_column and table.column(where.region_column)
    regions = _regions(table, column, dataset, notes) if column else None
    if regions is None and location and where.region is not False:
        column, regions = None, spatial_blocks(location.points, dataset.groups)
    return replace(dataset, location=location, regions=regions, region_column=column, notes=tuple(notes))


def located_as_trained(
    dataset: Dataset, table: Table, trained: Mapping[str, Any], boundaries: Any
) -> Dataset:
    """New places, by their boundaries or the run's, its columns, their own shapes or the usual columns."""
    notes, columns = list(dataset.notes), tuple(trained["columns"])
    if boundaries is not None:
        location = joined_location(boundaries, dataset.ids, dataset.id_column, None, notes)
    elif columns and all(map(table.find, columns)):
        location = read_location(table, tuple(map(table.column, columns)), notes)
    elif table.shapes is not None:
        location = location_of(table.shapes.loc[table.frame.index], dataset.ids)
    elif usual := usual_columns(table):
        location = read_location(table, usual, notes)
    elif trained["centres"] and dataset.id_column:
        names = pd.Series(dataset.ids).map(match_places(pd.unique(dataset.ids), list(trained["centres"])))
        location = Location(pd.DataFrame(trained["centres"]).T.reindex(names).to_numpy(), trained["degrees"])
    else:
        wanted = f"the columns {listing(columns)}" if columns else "columns of longitude and latitude"
        raise UserError(
            f"{table.name} does not say where its places are, and the model uses their neighbours. "
            f"Give a map file, boundaries=<a map of its ids>, or {wanted}."
        )
    if location.degrees != trained["degrees"] and location.known.any():
        # A few points of a plane can pass for degrees.
        if trained["degrees"] or not location.columns:
            kinds = ("projected", "in degrees")
            raise UserError(
                f"{table.name}: its coordinates are {kinds[location.degrees]}, and in training they "
                f"were {kinds[trained['degrees']]}. Convert them, or give a map with a coordinate system."
            )
        location = replace(location, degrees=False)
    _say_unlocated(dataset, location, notes)
    return replace(dataset, location=location, notes=tuple(notes))


def with_coordinates(table: Table, trained: Mapping[str, Any]) -> Table:
    """The table with the run's two columns of degrees, where it has them as shapes or under other names."""
    columns = trained["columns"]
    if not (columns and trained["degrees"]):
        return table
    own = tuple(map(table.column, columns)) if all(map(table.find, columns)) else usual_columns(table)
    if own:
        location = read_location(table, own, [])
    elif table.shapes is not None:
        location = location_of(table.shapes.loc[table.frame.index], table.frame.index.to_numpy())
    else:
        return table
    names = (table.find(name) or name for name in columns)
    return replace(table, frame=table.frame.assign(**dict(zip(names, location.coordinates.T, strict=True))))


def check_within_reach(dataset: Dataset, known: np.ndarray) -> None:
    """Refuse new places that lie on the training map only with their two coordinates swapped."""
    location = dataset.location
    if not (location and location.known.any()):
        return
    low, high = known.min(axis=0), known.max(axis=0)
    margin = (high - low).max()

    def inside(points: np.ndarray) -> float:
        return float(((points > low - margin) & (points < high + margin)).all(axis=1)[location.known].mean())

    if inside(location.points) >= 0.5:
        return
    if inside(Location(location.coordinates[:, ::-1], location.degrees).points) >= 0.5:
        raise UserError(f"{dataset.name}: its two coordinates seem to be swapped, or were in training.")
    log.warning(
        f"{dataset.name}: most places are far from all training places, so trust only the score in new "
        "regions. If they should be near, check the coordinates."
    )


def _location(dataset: Dataset, table: Table, where: Where, notes: list[str]) -> Location | None:
    shapes = None
    if where.boundaries is not None:
        if not dataset.id_column:
            raise UserError(
                f"data.boundaries needs data.id, the column of {table.name} that names the places."
            )
        shapes = joined_location(where.boundaries, dataset.ids, dataset.id_column, where.boundaries_id, notes)
    elif table.shapes is not None and where.coordinates is not False:
        shapes = location_of(table.shapes.loc[table.frame.index], dataset.ids)
    if not isinstance(where.coordinates, bool | None):
        columns = named_columns(table, where.coordinates)
        if dataset.target and dataset.target.name in columns:
            raise UserError(f"{table.name}: column '{dataset.target.name}' is the target, and no coordinate.")
        location = read_location(table, columns, notes)
        return replace(location, shapes=shapes.shapes) if shapes else location
    if shapes or where.coordinates is False:
        return shapes
    if not (columns := usual_columns(table, table.frame.columns.difference(dataset.indicators.columns))):
        return None
    notes.append(
        f"Columns '{columns[0]}' and '{columns[1]}' locate the places, unless data.coordinates=false."
    )
    return read_location(table, columns, notes)


def _regions(table: Table, column: str, dataset: Dataset, notes: list[str]) -> np.ndarray | None:
    regions = whole_places(respelled(table.labels(column))[0].to_numpy(dtype=object), dataset.groups)
    if len(names := pd.unique(regions[dataset.usable])) < 2:
        _warn(notes, f"Column '{column}' holds one region only ({names[0]}), so none of it can be held out.")
        return None
    if unknown := int((regions == NOWHERE).sum()):
        _warn(
            notes, f"Column '{column}': with no region, and held out as one more: {counted(unknown, 'row')}."
        )
    return regions


def _say_unlocated(dataset: Dataset, location: Location, notes: list[str]) -> None:
    if len(lost := dataset.ids[~location.known]):
        rows = f"{counted(len(lost), 'row')} ({listing(pd.unique(lost))})"
        _warn(notes, f"With no location, and so predicted as if their neighbours were typical: {rows}.")


def _warn(notes: list[str], note: str) -> None:
    notes.append(note)
    log.warning(note)
