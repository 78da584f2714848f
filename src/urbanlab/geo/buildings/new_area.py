"""Another city, read as the one that a model was trained on."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.geo.buildings import table as rows
from urbanlab.geo.buildings.blocks import block_of, fitting_side
from urbanlab.geo.buildings.city import City, Source, from_osm, open_layer
from urbanlab.geo.buildings.measures import MOST_CENTRES
from urbanlab.geo.buildings.options import LAYERS, SNAP
from urbanlab.geo.buildings.overlays import layers_as_trained
from urbanlab.geo.buildings.study_area import StudyArea, cleared
from urbanlab.geo.buildings.survey import Survey
from urbanlab.geo.buildings.tags import column_named, kinds_of
from urbanlab.geo.buildings.targets import EVENT, Labels, VenueRule, event_codes, footprint_rows, from_venues
from urbanlab.tables.columns.unseen import as_learned, warn_of_strange_numbers
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.transform import Transform, known_categories
from urbanlab.tables.target import Target, target_as_trained


def new_area(
    source: Source,
    id: str | None,
    layers: Mapping[str, Any],
    saved: dict[str, Any],
    transforms: list[Transform],
    label: Callable[[City], Labels] | None = None,
) -> StudyArea:
    """With `label`, which finds its truth, it also gets a target and blocks to resample."""
    layers = {name: source for name in saved["layers"] if from_osm(source) and name != "centres"} | {
        name: layer for name, layer in layers.items() if layer is not None
    }
    for name in LAYERS:
        if name in saved["layers"] and name not in layers:
            raise UserError(f"This model was trained with data.{name}, so it needs {name}=<the new city's>.")
        if name not in saved["layers"] and name in layers:
            raise UserError(f"This model was trained without data.{name}, so it has no use for {name}=.")
    categories = known_categories(transforms)
    city = City.read(source, [*categories, str(id or saved["id"])], saved["height"])
    id_column = id or city.table.find(str(saved["id"]))
    ids = rows.ids_of(city, id_column)
    rows.join_side_table(city, layers.get("side_table"), id_column, list(categories))
    city.add_layers(
        layers.get("stations"), layers.get("landuse"), layers.get("centres"), saved["landuse_column"]
    )
    labels = label(city) if label else None
    if city.land is not None:
        known = sorted({*saved["land_uses"], *categories.get("land_use", [])})
        city.land = city.land.assign(use=as_learned("Land use", city.land["use"], known))
    overlays = layers_as_trained(
        city, layers.get("layers"), source, saved.get("overlays", []), saved.get("all_target", [])
    )

    own = _own_columns(city, saved["own"], transforms, categories)
    heights = rows.numbers_of(city, saved["height"])
    survey = Survey(city, heights, saved["land_uses"], cleared(overlays, city, labels))
    indicators, _ = rows.joined(own, survey.attributes(saved["measures"]))
    centres = 0 if city.centres is None else len(city.centres)
    if centres != saved["centres"] and min(centres, saved["centres"]) <= MOST_CENTRES:
        raise UserError(
            f"This model was trained with {saved['centres']} centres, so centres= must give as many."
        )
    warn_of_strange_numbers(indicators, transforms[0])
    dataset = Dataset(city.name, indicators, ids, city.name, notes=tuple(city.notes))
    if labels:
        blocks = block_of(city.places, fitting_side(city.places[labels.target.known]))
        dataset = replace(dataset, target=labels.target, blocks=blocks)
    return StudyArea(survey, dataset, saved, labels)


def labels_as_trained(
    city: City, buildings: Source, venues: Source | None, column: str | None, about: Mapping[str, Any]
) -> Labels:
    """Another city's truth, from its venues or a column. `about` is the run's `data.json`."""
    event = about["extra"].get("event", True)
    if venues is not None and not event:
        raise UserError(f"This model predicts '{about['target']}', so it has no use for venues=.")
    if venues is None and (column or not event or city.table.find(about["target"])):
        table, column = footprint_rows(city), column or about["target"]
        if not event:
            labels = Labels(
                target_as_trained(table, column, about["classes"], about["cuts"], about["ordered"])
            )
        elif (codes := event_codes(table, column, counts=True)) is None:
            raise UserError(f"{city.name}, column '{column}': give 0 and 1, yes and no, or counts of venues.")
        else:
            labels = Labels(Target.of_codes(column, codes, EVENT, ordered=False), event=True)
        city.notes += labels.target.describe()
        return labels
    if venues is None and not from_osm(buildings):
        raise UserError(
            "To be scored, buildings need venues=<a file of points>, or target=<a column of 0 and 1>."
        )
    rule = VenueRule(**{"snap": SNAP} | about["extra"].get("venue_rule", {}))
    source = buildings if venues is None else venues
    if from_osm(source):
        rule = replace(rule, tag=None) if rule.tag == "kind" else rule
    elif not (rule.tag and column_named(open_layer(source, "venues"), rule.tag)):
        # A file that does not tell its venues apart holds just the ones that are wanted.
        plain = kinds_of(open_layer(source, "venues")).isna().all()
        rule = replace(rule, tag=None, kinds=None, each=False) if plain else replace(rule, tag=None)
    return from_venues(city, source, rule, own_extract=venues is None)


def _own_columns(
    city: City, names: list[str], transforms: list[Transform], categories: dict[str, list[str]]
) -> pd.DataFrame:
    used = [name for name in names if any(name in transform.indicators for transform in transforms)]
    absent = [name for name in used if not city.table.find(name)]
    if needed := [name for name in absent if any(name not in transform.flagged for transform in transforms)]:
        raise UserError(
            f"{city.name} lacks columns that the model was trained on: {listing(needed)}. "
            "Add them, there or as side_table=, or train with them in data.drop."
        )
    if absent:
        city.notes.append(
            f"{city.name} lacks {listing(absent)}: taken as unknown, as for many training buildings."
        )
    own = pd.DataFrame(np.nan, range(len(city.shapes)), names)
    for name in used:
        if name in categories:
            labels = city.table.labels(name).loc[city.footprints.index]
            own[name] = as_learned(f"Column '{name}'", labels, categories[name]).array
        elif name not in absent:
            own[name] = rows.numbers_of(city, name)
    return own
