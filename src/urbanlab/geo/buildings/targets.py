"""What is predicted of each building: a venue of some kinds, or a column of classes or numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import listing
from urbanlab.geo.buildings import osm
from urbanlab.geo.buildings.city import City, Source, from_osm, name_of, open_layer
from urbanlab.geo.buildings.coverage import unmapped
from urbanlab.geo.buildings.tags import as_kinds, column_named, kinds_of
from urbanlab.geo.buildings.venues import match_venues
from urbanlab.tables.reading.table import Table
from urbanlab.tables.spellings import commonest
from urbanlab.tables.target import Target, read_target

EVENT = ("0", "1")
EATING = ("restaurant", "cafe", "fast_food", "food_court")
MOST_KINDS = 8
_TAGS = ("amenity", "shop", "tourism", "leisure", "office", "craft")
_LABELS = {"0": 0, "false": 0, "no": 0, "1": 1, "true": 1, "yes": 1}
_MOST_GRADES = 10


@dataclass(frozen=True, eq=False)
class Labels:
    target: Target
    event: bool = False
    """Whether it says where something is, which few buildings have."""
    venues: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))
    owners: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    """Each venue's footprint, or -1."""
    kinds: Sequence[str] = ()
    """The values that the venues have in their file."""
    each: dict[str, "Labels"] = field(default_factory=dict)
    """The same for each kind that was asked for."""


@dataclass(frozen=True)
class VenueRule:
    snap: float
    tag: str | None = None
    kinds: Sequence[str] | None = None
    mapped_everywhere: bool = False
    each: Sequence[str] | bool = False
    """Whether each kind is also a target, or those that are."""


def from_venues(city: City, source: Source, rule: VenueRule, own_extract: bool) -> Labels:
    """1 for a footprint that holds a venue, or is the nearest within `snap` metres of one."""
    name = name_of(source, "venues")
    kinds = rule.kinds or (EATING if from_osm(source) and rule.tag in (None, "amenity") else ["*"])
    frame = (
        osm.osm_tagged(str(source), list(dict.fromkeys([rule.tag or "amenity", *_TAGS])))
        if from_osm(source)
        else open_layer(source, "venues")
    )
    values = _values(frame, rule.tag or ("amenity" if from_osm(source) else None), kinds, name)
    chosen = {str(kind): _of_kind(frame, values, str(kind), rule.tag, from_osm(source)) for kind in kinds}
    if absent := [kind for kind, rows in chosen.items() if not rows.any() and len(frame)]:
        if len(absent) == len(chosen) or rule.each is True:
            raise unknown("kind of venue", absent[0], commonest(values), name)
        if rule.kinds:
            city.notes.append(f"{name} has no venue of the kinds {listing(absent)}.")
    wanted = pd.concat(chosen, axis=1).any(axis=1)
    places, feature = city.located(frame[wanted], name)
    owners = _matched(city, places, name, rule.snap)
    held = np.isin(np.arange(len(city.shapes)), owners)
    unknowns = np.zeros(len(held), bool)
    if not (rule.mapped_everywhere or own_extract):
        # Venues of any kind show that a district was mapped.
        every = owners if wanted.all() else match_venues(city.shapes, city.points_of(frame), rule.snap)[0]
        unknowns = _unmapped(city, np.isin(np.arange(len(held)), every), name)

    def labels(title: str, rows: np.ndarray) -> Labels:
        codes = np.where(unknowns, -1, np.isin(np.arange(len(held)), owners[rows]))
        return Labels(_event(city, title, codes), True, places[rows], owners[rows])

    if rule.each and "*" in chosen:
        named = commonest(values)[:MOST_KINDS] if rule.each is True else rule.each
        chosen = {kind: values == kind for kind in named}
    each = {kind: rows[feature].to_numpy() for kind, rows in chosen.items() if rule.each}
    # Another city may lack a kind, which then gets no score.
    each = {
        kind: labels(kind, rows)
        for kind, rows in each.items()
        if rule.each is True or (owners[rows] >= 0).any()
    }
    whole = labels("venue", np.ones(len(owners), bool))
    city.notes += whole.target.describe()
    # Every name that the venues go by, so that no layer brings them back.
    tags = [frame[tag] for kind in kinds if (tag := _tag_named(frame, str(kind)))]
    names = pd.concat([as_kinds(column[wanted]) for column in (values.fillna(kinds_of(frame)), *tags)])
    return replace(whole, kinds=sorted(set(names.dropna())), each=each)


def _tag_named(frame: pd.DataFrame, kind: str) -> str | None:
    return column_named(frame, kind) or column_named(frame, kind.removesuffix("s"))


def _values(frame: gpd.GeoDataFrame, tag: str | None, kinds: Sequence[str], name: str) -> pd.Series:
    columns = [str(column) for column in frame if column != "geometry"]
    if tag and not column_named(frame, tag):
        raise unknown("column", tag, columns, name)
    values = as_kinds(frame[column_named(frame, tag)]) if tag else kinds_of(frame)
    if values.isna().all() and "*" not in kinds and not tag:
        raise UserError(
            f"{name}: name the column that holds the venues' kinds as venue_tag. "
            f"It has: {listing(columns) or 'none'}."
        )
    return values


def _of_kind(frame: pd.DataFrame, values: pd.Series, kind: str, tag: str | None, extract: bool) -> pd.Series:
    """The features with that value. The name of a tag, such as `shop`, takes all that have it."""
    if kind == "*":
        return values.notna() | (not tag and not extract)
    (key,) = as_kinds(pd.Series([kind]))
    found = (values == key) | values.str.split(";").explode().str.strip("_").eq(key).groupby(level=0).any()
    if not found.any() and (column := _tag_named(frame, kind)):
        return as_kinds(frame[column]).notna()
    if not found.any() and extract and not tag:
        return frame[list(_TAGS)].eq(key).any(axis=1)
    return found


def _matched(city: City, venues: np.ndarray, name: str, snap: float) -> np.ndarray:
    owners, distance = match_venues(city.shapes, venues, snap)
    if (owners < 0).all():
        if not ((venues >= city.places.min(axis=0)) & (venues <= city.places.max(axis=0))).all(axis=1).any():
            raise city.apart(name, shapely.points(venues))
        raise UserError(
            f"{name}: no venue lies within {snap:g} m of a footprint of {city.name}, so no building is "
            "positive. Check the coordinate systems, or raise data.snap."
        )
    city.notes.append(
        f"{name}: {len(venues):,} venues, of which {(distance == 0).sum():,} lie in a footprint, "
        f"{(distance > 0).sum():,} were snapped to one within {snap:g} m, "
        f"and {(owners < 0).sum():,} are unmatched."
    )
    return owners


def _unmapped(city: City, held: np.ndarray, name: str) -> np.ndarray:
    hubs = [points for points in (city.stations, city.centres) if points is not None]
    if (found := unmapped(city.places, held, hubs)).any():
        city.notes.append(
            f"{found.sum():,} buildings ({found.mean():.0%}) lie in districts where {name} has next to no "
            "venue. These are taken as unmapped: predicted, but not trained on or scored. If they truly have "
            "none, give data.mapped_everywhere=true."
        )
    return found


def from_column(
    city: City, column: str, levels: int | None, binning: str, ordered: bool | Sequence[object] | None
) -> Labels:
    """Yes and no, or counts of venues, are an event. Anything else is a class or a number."""
    table = footprint_rows(city)
    if levels is None and ordered is None and (codes := event_codes(table, column)) is not None:
        labels = Labels(_event(city, table.column(column), codes), event=True)
    else:
        target = read_target(table, column, levels, binning, ordered)
        if (
            levels is None
            and ordered is None
            and target.ordered
            and _is_amount(values := table.numbers(column))
        ):
            target = Target(target.name, (), np.full(len(values), -1), values.to_numpy(), ordered=True)
        labels = Labels(target)
    city.notes += labels.target.describe()
    return labels


def footprint_rows(city: City) -> Table:
    return replace(city.table, frame=city.table.frame.loc[city.footprints.index])


def event_codes(table: Table, column: str, counts: bool | None = None) -> np.ndarray | None:
    """1, 0, or -1 for an empty cell. Whole numbers are counts if most are 0 and most of the rest 1 or 2."""
    labels = table.labels(column)
    codes, whole = labels.str.casefold().map(_LABELS), labels.str.fullmatch(r"[1-9]\d*")
    if counts is None:
        numbers = codes.fillna(pd.to_numeric(labels.where(whole))).dropna()
        counts = bool((numbers == 0).mean() > 0.5 and numbers[numbers > 0].median() <= 2)
    codes = codes.mask(whole, 1) if counts else codes
    return None if (labels.notna() & codes.isna()).any() else codes.fillna(-1).to_numpy(dtype=int)


def _is_amount(values: pd.Series) -> bool:
    """Only a few small whole numbers are grades."""
    return bool((values.abs() > _MOST_GRADES).any() or (values % 1 > 0).any())


def _event(city: City, name: str, codes: np.ndarray) -> Target:
    for code, kind in ((1, "positive"), (0, "negative")):
        if code not in codes:
            raise UserError(f"{city.name}: no building is {kind} for '{name}', and a model needs both kinds.")
    return Target.of_codes(name, codes, EVENT, ordered=False)
