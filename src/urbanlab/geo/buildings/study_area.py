"""From the options of `data=buildings`, or of `predict`, to a surveyed city and its Dataset."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError, listing
from urbanlab.core.settings import defaults
from urbanlab.geo.buildings import table as rows
from urbanlab.geo.buildings.blocks import block_of, fitting_side
from urbanlab.geo.buildings.city import City, Source, from_osm, name_of
from urbanlab.geo.buildings.measures import MOST_CENTRES
from urbanlab.geo.buildings.simulated import simulated_city
from urbanlab.geo.buildings.survey import Survey, commonest_uses
from urbanlab.tables.columns.unseen import warn_of_strange_numbers
from urbanlab.tables.dataset import SIMULATED, Dataset
from urbanlab.tables.features.transform import Transform
from urbanlab.tables.target import Target

LAYERS = ("stations", "landuse", "centres")
_NOTICE = "This city is simulated. For a real one, give data.buildings and data.venues."


@dataclass(frozen=True)
class Options:
    """The options of `conf/data/buildings.yaml`."""

    buildings: Source | None
    venues: Source | None
    target: str | None
    stations: Source | None
    landuse: Source | None
    centres: Source | Sequence[Sequence[float]] | None
    id: str | None
    height: str | None
    landuse_column: str | None
    drop: Sequence[str] | str
    measures: bool
    snap: float
    venue_tag: str
    venue_kinds: Sequence[str]
    block: float | None
    buffer: float | None

    def __post_init__(self) -> None:
        check_number("data.snap", self.snap, 0, 100)
        check_number("data.block", 1000 if self.block is None else self.block, 10)
        check_number("data.buffer", self.buffer or 0, 0)
        if self.venues is not None and self.target is not None:
            raise UserError(
                "Give data.venues or data.target, not both: each says which buildings are positive."
            )
        given = [name for name in ("venues", "target", *LAYERS) if getattr(self, name) is not None]
        if self.buildings is None and given:
            raise UserError(f"data.{given[0]} needs data.buildings=<the file of footprints>.")
        if (
            self.buildings is not None
            and not from_osm(self.buildings)
            and not {"venues", "target"} & {*given}
        ):
            raise UserError(
                "data.buildings needs data.venues=<a file of points>, or data.target=<a column of 0 and 1>."
            )


@dataclass(frozen=True, eq=False)
class StudyArea:
    survey: Survey
    dataset: Dataset
    saved: dict[str, Any]
    """What another city must be read by."""
    buffer: float = 0.0


def training_area(options: Options, fold_column: str | None = None) -> StudyArea:
    if options.buildings is None:
        layers: dict[str, Any] = simulated_city()
        area = training_area(replace(options, **layers), fold_column)
        return replace(
            area, dataset=replace(area.dataset, name="a simulated city", source=SIMULATED, notice=_NOTICE)
        )
    city = City.read(options.buildings, text=[str(options.id)])
    id_column = rows.named_column(city, options.id, usual="id")
    ids, target = rows.ids_of(city, id_column), _target(city, options)
    city.add_layers(options.stations, options.landuse, options.centres, options.landuse_column)

    dropped = [options.drop] if isinstance(options.drop, str) else options.drop or []
    taken = [name for name in (id_column, options.target, fold_column, *dropped) if name]
    own = rows.own_attributes(city, target, taken)
    height = rows.named_column(city, options.height, usual="height")
    height = height if height in own else None
    survey = Survey(city, rows.numbers_of(city, height), commonest_uses(city))
    side = options.block or fitting_side(city.places)
    buffer = side / 10 if options.buffer is None else options.buffer
    blocks = block_of(city.places, side)
    city.notes.append(
        f"The map is cut into {blocks.max() + 1:,} blocks of {side:g} m, with a buffer of {buffer:g} m."
    )
    measured = survey.attributes(options.measures)
    if "land_use" in measured and rows.gives_label_away(measured["land_use"], target):
        raise UserError(
            "The land uses give the label away. Leave out data.landuse, or choose another column."
        )
    dataset = Dataset(
        name=city.name,
        source=city.name,
        indicators=rows.joined(own, measured),
        ids=ids,
        target=target,
        blocks=blocks,
        folds=rows.labels_of(city, fold_column).to_numpy(dtype=object) if fold_column else None,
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
    }
    return StudyArea(survey, dataset, saved, buffer)


def new_area(request: Mapping[str, Any], saved: dict[str, Any], transforms: list[Transform]) -> StudyArea:
    """Another city, read as the one that the model was trained on."""
    for name in LAYERS:
        if name in saved["layers"] and request[name] is None:
            raise UserError(f"This model was trained with data.{name}, so it needs {name}=<the new city's>.")
        if name not in saved["layers"] and request[name] is not None:
            raise UserError(f"This model was trained without data.{name}, so it has no use for {name}=.")
    categories = {
        name: sorted({label for transform in transforms for label in transform.categories.get(name, [])})
        for transform in transforms
        for name in transform.categories
    }
    city = City.read(request["input"], text=[*categories, str(request["id"] or saved["id"])])
    ids = rows.ids_of(city, request["id"] or city.table.find(str(saved["id"])))
    city.add_layers(request["stations"], request["landuse"], request["centres"], saved["landuse_column"])
    if city.land is not None:
        known = sorted({*saved["land_uses"], *categories.get("land_use", [])})
        city.land = city.land.assign(use=rows.as_learned(city, "Land use", city.land["use"], known))

    absent = [name for name in saved["own"] if not city.table.find(name)]
    if needed := [name for name in absent if any(name not in transform.flagged for transform in transforms)]:
        raise UserError(
            f"{city.name} lacks columns that the model was trained on: {listing(needed)}. "
            "Add them, or train with them in data.drop."
        )
    if absent:
        city.notes.append(
            f"{city.name} lacks {listing(absent)}: taken as unknown, as for many training buildings."
        )
    own = pd.DataFrame(index=range(len(ids)))
    for name in saved["own"]:
        if name in categories:
            labels = city.table.labels(name).loc[city.footprints.index]
            own[name] = rows.as_learned(city, f"Column '{name}'", labels, categories[name]).array
        else:
            own[name] = rows.numbers_of(city, name)
    survey = Survey(city, rows.numbers_of(city, saved["height"]), saved["land_uses"])
    indicators = rows.joined(own.astype(dict.fromkeys(absent, float)), survey.attributes(saved["measures"]))
    centres = 0 if city.centres is None else len(city.centres)
    if centres != saved["centres"] and min(centres, saved["centres"]) <= MOST_CENTRES:
        raise UserError(
            f"This model was trained with {saved['centres']} centres, so centres= must give as many."
        )
    warn_of_strange_numbers(indicators, transforms[0])
    return StudyArea(survey, Dataset(city.name, indicators, ids, city.name, notes=tuple(city.notes)), saved)


def _target(city: City, options: Options) -> Target:
    if options.target is not None:
        return rows.target_from_column(city, str(options.target))
    source = options.buildings if options.venues is None else options.venues
    assert source is not None
    usual = defaults("data", "buildings")
    chosen = options.venue_tag != usual["venue_tag"] or set(options.venue_kinds) != set(usual["venue_kinds"])
    if chosen and not from_osm(source):
        raise UserError(
            "data.venue_tag and data.venue_kinds choose venues only in an OpenStreetMap extract. Every "
            f"feature of {name_of(source, 'venues')} is a venue, so save those you want as their own file."
        )
    venues = city.points(source, "venues", options.venue_tag, options.venue_kinds)
    return rows.target_from_venues(city, venues, name_of(source, "venues"), options.snap)
