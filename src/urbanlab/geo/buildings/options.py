"""The options of `BuildingsDataModule`, checked."""

from collections.abc import Sequence
from dataclasses import dataclass

from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError
from urbanlab.core.options import Options
from urbanlab.geo.buildings.city import Source, from_osm
from urbanlab.geo.buildings.overlays import Layers
from urbanlab.tables.source import TableSource

LAYERS = ("stations", "landuse", "centres")
SNAP = 5.0


@dataclass(frozen=True)
class AreaOptions(Options):
    buildings: Source | None
    venues: Source | None
    target: str | None
    stations: Source | None
    landuse: Source | None
    centres: Source | Sequence[Sequence[float]] | None
    layers: Layers | None
    side_table: TableSource | None
    levels: int | None
    binning: str
    ordered: bool | Sequence[object] | None
    each_kind: bool
    mapped_everywhere: bool
    id: str | None
    height: str | None
    landuse_column: str | None
    drop: Sequence[str] | str
    measures: bool
    snap: float
    venue_tag: str | None
    venue_kinds: Sequence[str] | None
    block: float | None
    buffer: float | None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("data.snap", self.snap, 0, 100)
        check_number("data.block", 1000 if self.block is None else self.block, 10)
        check_number("data.buffer", self.buffer or 0, 0)
        if self.venues is not None and self.target is not None:
            raise UserError(
                "Give data.venues or data.target, not both: each says which buildings are positive."
            )
        if isinstance(self.venue_kinds, str):
            object.__setattr__(self, "venue_kinds", [self.venue_kinds])
        if self.target is not None and (self.venue_kinds or self.venue_tag or self.each_kind):
            raise UserError(
                "data.target is a column, so data.venue_kinds and the like have nothing to choose."
            )
        if self.target is None and (self.levels is not None or self.ordered is not None):
            raise UserError("data.levels and data.ordered need data.target=<a column>.")
        given = [
            name
            for name in ("venues", "target", "layers", "side_table", *LAYERS)
            if getattr(self, name) is not None
        ]
        if self.buildings is None and given:
            raise UserError(f"data.{given[0]} needs data.buildings=<the file of footprints>.")
        if (
            self.buildings is not None
            and not from_osm(self.buildings)
            and not {"venues", "target"} & {*given}
        ):
            raise UserError("data.buildings needs data.venues=<a file of points>, or data.target=<a column>.")
