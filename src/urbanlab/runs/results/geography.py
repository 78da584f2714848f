"""What a located run adds to its results: the second score, its map, and its residuals' autocorrelation."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.files import atomic
from urbanlab.data.places import Places
from urbanlab.methods.evaluation.scores import codes_of
from urbanlab.methods.sampling import subsample
from urbanlab.runs.fitting.training import Fits
from urbanlab.runs.results import predictions as tables
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.periods import period_ranks
from urbanlab.tables.writing import write_csv
from urbanlab.tasks import Supervised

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
    try:
        from urbanlab.geo.autocorrelation import morans_i
        from urbanlab.geo.basemap import Basemap
        from urbanlab.geo.layers import gpd
        from urbanlab.geo.neighbours import Neighbours
    except UserError as lack:
        log.warning("The report has no map and no Moran's I. %s", lack)
        return {}
    places = _by_place(dataset, predictions)
    tested = _around_the_middle(places.dropna(subset="residual"), _MOST_TESTED)
    drawn = places.iloc[subsample(np.arange(len(places)), _MOST_DRAWN)]

    def points(rows: pd.DataFrame) -> gpd.GeoSeries:
        assert dataset.location
        crs = "EPSG:4326" if dataset.location.degrees else None
        return gpd.GeoSeries.from_xy(rows["x"], rows["y"], crs=crs)

    shapes = dataset.location.shapes
    shapes = (
        points(drawn) if shapes is None or len(shapes) > _MOST_DRAWN else shapes[~shapes.is_empty].dropna()
    )
    layer = places[["prediction", "residual"]].reindex(shapes.index).rename_axis("id").reset_index()
    with atomic(folder / MAP) as partial:
        gpd.GeoDataFrame(layer, geometry=shapes.to_numpy(), crs=shapes.crs).to_parquet(partial)
    if len(tested) < 2:
        return {"residuals": {"places": len(tested)}}
    # By distance also for polygons, since few of the held-out ones touch.
    links = Neighbours(Basemap(points(tested))).among(tested["residual"])
    return {"residuals": morans_i(tested["residual"], links, seed) | {"places": len(tested)}}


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
