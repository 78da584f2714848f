"""Another city, read as the one that a model was trained on."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.geo.buildings import table as rows
from urbanlab.geo.buildings.city import City, Source
from urbanlab.geo.buildings.measures import MOST_CENTRES
from urbanlab.geo.buildings.options import LAYERS
from urbanlab.geo.buildings.study_area import StudyArea
from urbanlab.geo.buildings.survey import Survey
from urbanlab.tables.columns.unseen import as_learned, warn_of_strange_numbers
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.transform import Transform, known_categories


def new_area(
    source: Source,
    id: str | None,
    layers: Mapping[str, Any],
    saved: dict[str, Any],
    transforms: list[Transform],
) -> StudyArea:
    for name in LAYERS:
        if name in saved["layers"] and layers.get(name) is None:
            raise UserError(f"This model was trained with data.{name}, so it needs {name}=<the new city's>.")
        if name not in saved["layers"] and layers.get(name) is not None:
            raise UserError(f"This model was trained without data.{name}, so it has no use for {name}=.")
    categories = known_categories(transforms)
    city = City.read(source, text=[*categories, str(id or saved["id"])])
    ids = rows.ids_of(city, id or city.table.find(str(saved["id"])))
    city.add_layers(
        layers.get("stations"), layers.get("landuse"), layers.get("centres"), saved["landuse_column"]
    )
    if city.land is not None:
        known = sorted({*saved["land_uses"], *categories.get("land_use", [])})
        city.land = city.land.assign(use=as_learned("Land use", city.land["use"], known))

    own = _own_columns(city, saved["own"], transforms, categories)
    survey = Survey(city, rows.numbers_of(city, saved["height"]), saved["land_uses"])
    indicators = rows.joined(own, survey.attributes(saved["measures"]))
    centres = 0 if city.centres is None else len(city.centres)
    if centres != saved["centres"] and min(centres, saved["centres"]) <= MOST_CENTRES:
        raise UserError(
            f"This model was trained with {saved['centres']} centres, so centres= must give as many."
        )
    warn_of_strange_numbers(indicators, transforms[0])
    return StudyArea(survey, Dataset(city.name, indicators, ids, city.name, notes=tuple(city.notes)), saved)


def _own_columns(
    city: City, names: list[str], transforms: list[Transform], categories: dict[str, list[str]]
) -> pd.DataFrame:
    used = [name for name in names if any(name in transform.indicators for transform in transforms)]
    absent = [name for name in used if not city.table.find(name)]
    if needed := [name for name in absent if any(name not in transform.flagged for transform in transforms)]:
        raise UserError(
            f"{city.name} lacks columns that the model was trained on: {listing(needed)}. "
            "Add them, or train with them in data.drop."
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
