"""`urbanlab.fit_buildings`: train a model on a city's footprints, and score it on blocks it has not seen."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from urbanlab.api.choices import Choice
from urbanlab.api.run import Run
from urbanlab.api.training import Training
from urbanlab.tables.source import TableSource

if TYPE_CHECKING:
    from urbanlab.geo.buildings.city import Source
    from urbanlab.geo.buildings.overlays import Layers


def fit_buildings(
    buildings: "Source",
    venues: "Source | None" = None,
    *,
    target: str | None = None,
    layers: "Layers | None" = None,
    model: Any = None,
    split: Choice | None = None,
    trainer: Choice | None = None,
    callbacks: Choice | list[Any] | None = None,
    logger: Choice | None = None,
    seed: int = 0,
    output_dir: str | Path | None = None,
    side_table: TableSource | None = None,
    levels: int | None = None,
    binning: Literal["quantile", "width", "log"] | None = None,
    ordered: bool | Sequence[object] | None = None,
    venue_tag: str | None = None,
    venue_kinds: Sequence[str] | None = None,
    each_kind: bool | None = None,
    mapped_everywhere: bool | None = None,
    snap: float | None = None,
    stations: "Source | None" = None,
    landuse: "Source | None" = None,
    landuse_column: str | None = None,
    centres: "Source | Sequence[Sequence[float]] | None" = None,
    id: str | None = None,
    height: str | None = None,
    drop: Sequence[str] | None = None,
    measures: bool | None = None,
    block: float | None = None,
    buffer: float | None = None,
) -> Run:
    """Train a model on a city's footprints, and score it on spatial blocks that it has not seen.

    Parameters
    ----------
    buildings : str, Path or GeoDataFrame
        Footprints, in any coordinate system.
    venues : str, Path or GeoDataFrame, optional
        Points or areas. An OpenStreetMap extract gives its own.
    target : str, optional
        In place of venues: a column of 0 and 1, of classes, or of numbers.
    layers : list or dict, optional
        Any further points, lines, polygons or rasters. A dict names them, as `{"streets": streets}`.
    model : str, dict, network or estimator, optional
        As for `urbanlab.fit`. By default `footprint_field`.
    split, trainer, callbacks, logger, seed, output_dir
        As for `urbanlab.fit`.
    side_table, levels, binning, ordered, venue_tag, venue_kinds, each_kind, mapped_everywhere, snap
        More about the target, as for `urbanlab.data.BuildingsDataModule`.
    stations, landuse, landuse_column, centres, id, height, drop, measures, block, buffer
        The attributes and the split's sizes, as for `urbanlab.data.BuildingsDataModule`.

    Returns
    -------
    Run
        Its `predictions`, and what its `predict` gives, are GeoDataFrames.

    Examples
    --------
    >>> import urbanlab
    >>> from urbanlab.geo.buildings.simulated import simulated_city
    >>> town, other = simulated_city(side=7), simulated_city(side=3, seed=1)
    >>> layers = {"stops": town["stations"]}
    >>> run = urbanlab.fit_buildings(town["buildings"], town["venues"], layers=layers, model="pnn", block=125)
    >>> list(run.predict(other["buildings"], layers={"stops": other["stations"]}))
    ['id', 'prediction', 'p_0', 'p_1', 'geometry']
    """
    training = Training.of("train", locals(), usual_model="footprint_field", kind="buildings")
    with training.started() as (data, job, folder):
        from urbanlab.studies.train import train

        train(data, job, folder)
    return training.run
