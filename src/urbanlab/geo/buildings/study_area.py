"""From the options of `data=buildings` to a surveyed city and its Dataset."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from urbanlab.core.wording import counted
from urbanlab.geo.buildings import table as rows
from urbanlab.geo.buildings.blocks import block_of, fitting_side
from urbanlab.geo.buildings.city import City
from urbanlab.geo.buildings.grids import Grid
from urbanlab.geo.buildings.layer_leakage import without_target
from urbanlab.geo.buildings.options import LAYERS, AreaOptions
from urbanlab.geo.buildings.overlays import Overlay, training_layers
from urbanlab.geo.buildings.simulated import simulated_city
from urbanlab.geo.buildings.survey import Survey, commonest_uses
from urbanlab.geo.buildings.targets import Labels, VenueRule, from_column, from_venues
from urbanlab.tables.dataset import SIMULATED, Dataset

_NOTICE = "This city is simulated. For a real one, give data.buildings and data.venues."


@dataclass(frozen=True, eq=False)
class StudyArea:
    survey: Survey
    dataset: Dataset
    saved: dict[str, Any]
    """What another city must be read by."""
    labels: Labels | None = None
    buffer: float = 0.0

    def of_kind(self, kind: str) -> "StudyArea":
        """The same buildings and attributes, with one kind of venue as the target."""
        assert self.labels
        labels, rule = self.labels.each[kind], self.saved["venue_rule"] | {"kinds": [kind], "each": False}
        notes = (*self.dataset.notes, *labels.target.describe())
        dataset = replace(
            self.dataset, name=f"{self.dataset.name} ({kind})", target=labels.target, notes=notes
        )
        return replace(self, dataset=dataset, saved=self.saved | {"venue_rule": rule}, labels=labels)


def training_area(options: AreaOptions, fold_column: str | None = None) -> StudyArea:
    if options.buildings is None:
        layers: dict[str, Any] = simulated_city()
        area = training_area(replace(options, **layers, mapped_everywhere=True), fold_column)
        return replace(
            area, dataset=replace(area.dataset, name="a simulated city", source=SIMULATED, notice=_NOTICE)
        )
    city = City.read(options.buildings, [str(options.id)], options.height)
    id_column = rows.named_column(city, options.id, usual="id")
    ids = rows.ids_of(city, id_column)
    rows.join_side_table(city, options.side_table, id_column)
    city.add_layers(options.stations, options.landuse, options.centres, options.landuse_column)
    rule = VenueRule(
        options.snap, options.venue_tag, options.venue_kinds, options.mapped_everywhere, options.each_kind
    )
    if options.target is None:
        source = options.buildings if options.venues is None else options.venues
        labels = from_venues(city, source, rule, own_extract=options.venues is None)
    else:
        labels = from_column(city, str(options.target), options.levels, options.binning, options.ordered)
    overlays = cleared(training_layers(city, options.layers, options.buildings), city, labels)
    emptied = [layer.name for layer in overlays if isinstance(layer, Overlay) and not len(layer.shapes)]
    overlays = [
        layer if isinstance(layer, Grid) else layer.with_commonest_kinds()
        for layer in overlays
        if layer.name not in emptied
    ]

    dropped = [options.drop] if isinstance(options.drop, str) else options.drop or []
    taken = [name for name in (id_column, options.target, fold_column, *dropped) if name]
    own = rows.own_attributes(city, taken, of_use=bool(labels.target.classes and not labels.target.ordered))
    height = rows.named_column(city, options.height, usual="height")
    height = height if height in own else None
    survey = Survey(city, rows.numbers_of(city, height), commonest_uses(city), overlays)
    side = options.block or fitting_side(city.places[labels.target.known])
    buffer = side / 10 if options.buffer is None else options.buffer
    blocks = block_of(city.places, side)
    city.notes.append(
        f"The map has {counted(blocks.max() + 1, 'block')} of {side:g} m. "
        f"A split by blocks keeps a buffer of {buffer:g} m."
    )
    indicators, groups = rows.joined(own, survey.attributes(options.measures))
    folds = rows.labels_of(city, fold_column, "Every building needs a fold.") if fold_column else None
    dataset = Dataset(
        name=city.name,
        source=city.name,
        indicators=indicators,
        ids=ids,
        target=labels.target,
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
        "overlays": [layer.saved() for layer in overlays],
        "all_target": emptied,
        "groups": groups,
        "centres": 0 if city.centres is None else len(city.centres),
        "landuse_column": options.landuse_column,
        "land_uses": survey.land_uses,
        "event": labels.event,
        "blocks": {"side": side, "buffer": buffer},
        "venue_rule": asdict(replace(rule, kinds=rule.kinds and list(rule.kinds), each=list(labels.each))),
    }
    return StudyArea(survey, dataset, saved, labels, buffer)


def cleared(layers: list[Overlay | Grid], city: City, labels: Labels | None) -> list[Overlay | Grid]:
    """The layers without any feature that is the target under another name."""
    if labels is None or not labels.event:
        return layers
    positive = (labels.target.codes == 1) | np.isin(np.arange(len(city.shapes)), labels.owners)
    return [
        layer
        if isinstance(layer, Grid)
        else without_target(layer, city, positive, labels.venues, labels.kinds)
        for layer in layers
    ]
