"""From the options of `data=buildings` to a surveyed city and its Dataset."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from urbanlab.core.errors import UserError
from urbanlab.core.wording import counted
from urbanlab.geo.buildings import table as rows
from urbanlab.geo.buildings.blocks import block_of, fitting_side
from urbanlab.geo.buildings.city import City, Source, from_osm, name_of
from urbanlab.geo.buildings.options import LAYERS, SNAP, AreaOptions
from urbanlab.geo.buildings.simulated import simulated_city
from urbanlab.geo.buildings.survey import Survey, commonest_uses
from urbanlab.tables.dataset import SIMULATED, Dataset
from urbanlab.tables.target import Target

_VENUE_TAG, _VENUE_KINDS = "amenity", ("restaurant", "cafe", "fast_food", "food_court")
_NOTICE = "This city is simulated. For a real one, give data.buildings and data.venues."


@dataclass(frozen=True, eq=False)
class StudyArea:
    survey: Survey
    dataset: Dataset
    saved: dict[str, Any]
    """What another city must be read by."""
    buffer: float = 0.0


def training_area(options: AreaOptions, fold_column: str | None = None) -> StudyArea:
    if options.buildings is None:
        layers: dict[str, Any] = simulated_city()
        area = training_area(replace(options, **layers), fold_column)
        return replace(
            area, dataset=replace(area.dataset, name="a simulated city", source=SIMULATED, notice=_NOTICE)
        )
    city = City.read(options.buildings, text=[str(options.id)])
    id_column = rows.named_column(city, options.id, usual="id")
    rule: dict[str, Any] = {"snap": options.snap, "tag": options.venue_tag, "kinds": options.venue_kinds}
    ids = rows.ids_of(city, id_column)
    target = _target(
        city, options.buildings if options.venues is None else options.venues, options.target, **rule
    )
    city.add_layers(options.stations, options.landuse, options.centres, options.landuse_column)

    dropped = [options.drop] if isinstance(options.drop, str) else options.drop or []
    taken = [name for name in (id_column, options.target, fold_column, *dropped) if name]
    own = rows.own_attributes(city, taken)
    height = rows.named_column(city, options.height, usual="height")
    height = height if height in own else None
    survey = Survey(city, rows.numbers_of(city, height), commonest_uses(city))
    side = options.block or fitting_side(city.places)
    buffer = side / 10 if options.buffer is None else options.buffer
    blocks = block_of(city.places, side)
    city.notes.append(
        f"The map has {counted(blocks.max() + 1, 'block')} of {side:g} m. "
        f"A split by blocks keeps a buffer of {buffer:g} m."
    )
    measured = survey.attributes(options.measures)
    folds = rows.labels_of(city, fold_column, "Every building needs a fold.") if fold_column else None
    dataset = Dataset(
        name=city.name,
        source=city.name,
        indicators=rows.joined(own, measured),
        ids=ids,
        target=target,
        blocks=blocks,
        folds=None if folds is None else folds.to_numpy(dtype=object),
        id_column=id_column,
        notes=tuple(city.notes),
    )
    saved = {
        "id": options.id,
        "own": list(own.columns),
        "height": height,
        "measures": options.measures,
        "layers": [name for name in LAYERS if getattr(options, name) is not None],
        "centres": 0 if city.centres is None else len(city.centres),
        "landuse_column": options.landuse_column,
        "land_uses": survey.land_uses,
        "venue_rule": rule,
    }
    return StudyArea(survey, dataset, saved, buffer)


def with_target(area: StudyArea, buildings: Source, venues: Source | None, column: str | None) -> StudyArea:
    """Another city with its own labels, which are found as in training, and with blocks to resample."""
    city = area.survey.city
    if venues is None and column is None and not from_osm(buildings):
        raise UserError(
            "To be scored, buildings need venues=<a file of points>, or target=<a column of 0 and 1>."
        )
    rule = area.saved.get("venue_rule", {})
    source = buildings if venues is None else venues
    target = _target(city, source, column, **rule if from_osm(source) else {"snap": rule.get("snap")})
    blocks = block_of(city.places, fitting_side(city.places))
    return replace(area, dataset=replace(area.dataset, target=target, blocks=blocks, notes=tuple(city.notes)))


def _target(
    city: City,
    source: Source,
    column: str | None,
    snap: float | None = None,
    tag: str | None = None,
    kinds: Sequence[str] | None = None,
) -> Target:
    if column is not None:
        return rows.target_from_column(city, str(column))
    tag, kinds = tag or _VENUE_TAG, kinds or _VENUE_KINDS
    if (tag, set(kinds)) != (_VENUE_TAG, set(_VENUE_KINDS)) and not from_osm(source):
        raise UserError(
            "data.venue_tag and data.venue_kinds choose venues only in an OpenStreetMap extract. Every "
            f"feature of {name_of(source, 'venues')} is a venue, so save those you want as their own file."
        )
    venues = city.points(source, "venues", tag, kinds)
    return rows.target_from_venues(city, venues, name_of(source, "venues"), SNAP if snap is None else snap)
