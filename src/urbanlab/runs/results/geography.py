"""What a located run adds to its results: the second score, its map, and its residuals' autocorrelation."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.files import atomic
from urbanlab.data.places import Places
from urbanlab.methods.evaluation.scores import codes_of
from urbanlab.methods.sampling import subsample
from urbanlab.runs.fitting.training import Fits
from urbanlab.runs.results import predictions as tables
from urbanlab.tables.dataset import Dataset, Location
from urbanlab.tables.periods import period_ranks
from urbanlab.tables.writing import write_csv
from urbanlab.tasks import Supervised

if TYPE_CHECKING:
    from geopandas import GeoSeries

log = logging.getLogger(__name__)

MAP = "map.parquet"
_MOST_DRAWN, _MOST_TESTED = 100_000, 5000


def both_scores(places: Places, fits: Fits, scores: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The entry `test_regions`. After `split=regions` it is `test`, and `test_places` the other."""
    dataset, task = places.dataset, fits.models[0].task
    if not (isinstance(task, Supervised) and (fits.second or dataset.regional)) or dataset.regions is None:
        return {}
    found = {"regions": {"column": dataset.region_column, "count": len(set(dataset.regions[dataset.usable]))}}
    found["regions"]["tested"] = dataset.regional
    if dataset.regional:
        found |= {f"test_regions{part}": scores[f"test{part}"] for part in ("", "_intervals", "_size")}
    if fits.second:
        side = "test_places" if dataset.regional else "test_regions"
        parts = [tables.predict_rows([fitted], places, split.test) for split, fitted in fits.second]
        rows = tables.with_truth(pd.concat(parts), replace(dataset, regional=not dataset.regional))
        write_csv(dataset.marked(rows), folder / f"{side}.csv")
        found |= task.scores(side, rows)
    return found


def write_map(dataset: Dataset, predictions: pd.DataFrame, seed: int, folder: Path) -> dict[str, Any]:
    """Save each place's shape with its last prediction and residual, and return the residuals' Moran's I."""
    if not (dataset.location and dataset.target):
        return {}
    places = _by_place(dataset, predictions)
    if not _save_map(dataset.location, places, folder):
        return {}
    from urbanlab.geo.autocorrelation import morans_i
    from urbanlab.geo.basemap import Basemap
    from urbanlab.geo.neighbours import Neighbours

    tested = _around_the_middle(places.dropna(subset="residual"), _MOST_TESTED)
    if len(tested) < 2:
        return {"residuals": {"places": len(tested)}}
    # By distance also for polygons, since few of the held-out ones touch.
    links = Neighbours(Basemap(_points(dataset.location, tested))).among(tested["residual"])
    return {"residuals": morans_i(tested["residual"], links, seed) | {"places": len(tested)}}


def write_bare_map(dataset: Dataset, folder: Path) -> None:
    """Save each located place's shape alone."""
    if dataset.location:
        rows = pd.DataFrame(dataset.location.coordinates, dataset.ids, ["x", "y"])
        _save_map(dataset.location, rows.dropna().groupby(level=0).last(), folder)


def _save_map(location: Location, places: pd.DataFrame, folder: Path) -> bool:
    """`places` has `x` and `y` by id, and the values to save. False without the geo extra."""
    try:
        from urbanlab.geo.layers import gpd
    except UserError as lack:
        log.warning("The report has no map and no Moran's I. %s", lack)
        return False
    shapes = location.shapes
    if shapes is None or len(shapes) > _MOST_DRAWN:
        shapes = _points(location, places.iloc[subsample(np.arange(len(places)), _MOST_DRAWN)])
    shapes = shapes[~shapes.is_empty].dropna()
    layer = places.drop(columns=["x", "y"]).reindex(shapes.index).rename_axis("id").reset_index()
    with atomic(folder / MAP) as partial:
        gpd.GeoDataFrame(layer, geometry=shapes.to_numpy(), crs=shapes.crs).to_parquet(partial)
    return True


def _points(location: Location, rows: pd.DataFrame) -> "GeoSeries":
    from urbanlab.geo.layers import gpd

    return gpd.GeoSeries.from_xy(rows["x"], rows["y"], crs="EPSG:4326" if location.degrees else None)


def _by_place(dataset: Dataset, predictions: pd.DataFrame) -> pd.DataFrame:
    """Each located place's prediction in its last period, and its mean residual on held-out rows."""
    assert dataset.location
    assert dataset.target
    classes, (x, y) = dataset.target.classes, dataset.location.coordinates.T
    if not classes:
        residual = predictions["target"].astype(float) - predictions["prediction"]
    else:
        truth, said = (codes_of(predictions[name], classes) for name in ("target", "prediction"))
        residual = pd.Series(truth - said if dataset.target.ordered else truth != said, dtype=float)
    held = predictions["split"] == ("test" if predictions["split"].eq("test").any() else "val")
    rows = predictions[["id", "prediction"]].assign(residual=residual.where(held), x=x, y=y)
    if dataset.time is not None:
        rows = rows.iloc[np.argsort(period_ranks(dataset.time), kind="stable")]
    how = {"prediction": "last", "residual": "mean", "x": "last", "y": "last"}
    return rows.dropna(subset="x").groupby("id", sort=False).agg(how)


def _around_the_middle(places: pd.DataFrame, most: int) -> pd.DataFrame:
    """A compact part of a large map. A sample of all of it would part the neighbours."""
    away = np.hypot(*(places[axis] - places[axis].median() for axis in "xy"))
    return places if len(places) <= most else places.loc[away.nsmallest(most).index]
