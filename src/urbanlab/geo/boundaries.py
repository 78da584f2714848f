"""Boundaries joined to the places of a table."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import listing
from urbanlab.geo.basemap import Basemap
from urbanlab.geo.layers import checked, gpd, read_layer, usable
from urbanlab.tables.place_names import match_places, near_matches

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Boundaries(Basemap):
    """A map whose ids are spelt as in the table."""

    unmatched: pd.DataFrame
    """Every `id` that one side lacks, and the side that it is `missing_from`."""
    notes: tuple[str, ...]


def read_boundaries(
    source: str | Path | gpd.GeoDataFrame,
    ids: Iterable[str],
    id_column: str | None = None,
    key: str | None = None,
    any_units: bool = False,
) -> Boundaries:
    """Join polygons or points to `ids` on its attribute `key`, or else on the attribute that holds those ids.

    `id_column` is the ids' column in the table: an attribute of that name is tried first.
    """
    if isinstance(source, gpd.GeoDataFrame):
        name, layer = "the boundaries", checked(source, "the boundaries", any_units)
    else:
        layer, name = read_layer(source, any_units=any_units), Path(source).name
    points = layer.geom_type.dropna().str.endswith("Point").all()
    layer, notes = usable(layer, name, polygons=not points)
    places = pd.Series(list(dict.fromkeys(ids)), dtype="str")
    attributes = layer.drop(columns="geometry")
    if key is not None and key not in attributes:
        raise unknown("attribute", key, attributes, name)
    joins = {column: _join(attributes[column], places) for column in ([key] if key else attributes)}
    if not any(join.notna().any() for join in joins.values()):
        examples = listing(f"{column} ({attributes[column].iloc[0]})" for column in joins) or "none"
        raise UserError(
            f"{name}: no boundary matches an id such as {listing(places[:3])}. Attributes: {examples}."
        )
    key = _best_key(joins, len(places), id_column, name)
    joined = joins[key]
    notes.append(f"{name}: joined on its attribute '{key}'.")
    if len(strays := attributes.loc[joined.isna(), key]):
        notes.append(f"{name}: boundaries that match no id ({len(strays):,}): {listing(strays)}.")
    if len(unmapped := places[~places.isin(joined)]):
        hint = _proposals(unmapped, strays)
        notes.append(f"{name}: ids with no boundary ({len(unmapped):,}): {listing(unmapped)}.{hint}")
        log.warning(notes[-1])
    sides = ["the table"] * len(strays) + [name] * len(unmapped)
    unmatched = pd.DataFrame({"id": [*strays.astype("str"), *unmapped], "missing_from": sides})
    return Boundaries(layer.geometry.set_axis(pd.Index(joined)), unmatched, tuple(notes))


def _join(attribute: pd.Series, places: pd.Series) -> pd.Series:
    texts = attribute.astype("str")
    return texts.map(match_places(texts.dropna(), places)).astype("str")


def _proposals(unmapped: pd.Series, strays: pd.Series) -> str:
    near = near_matches(unmapped, strays.astype("str").dropna().unique(), most=1)
    pairs = listing(f"{name} like {others[0]}" for name, others in near.items())
    return f" Spelt nearly alike, and not joined: {pairs}." if near else ""


def _best_key(joins: dict[str, pd.Series], places: int, id_column: str | None, name: str) -> str:
    found = {column: join.nunique() for column, join in joins.items()}
    for column, count in found.items():
        if id_column and str(column).casefold() == id_column.casefold() and count >= places / 2:
            return column
    best = [column for column, count in found.items() if count == max(found.values())]
    if not all(joins[column].equals(joins[best[0]]) for column in best):
        raise UserError(
            f"{name}: the attributes {listing(best)} all match the ids, but in different ways. "
            f"Choose one, as in boundaries_id={best[0]}"
        )
    return best[0]
