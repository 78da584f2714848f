"""Real tables whose column `y` is the logarithm of an amount, and whose `split` marks a fifth as `test`."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.harness import real_data
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.plans import holdout
from urbanlab.tables.splits import make_splits
from urbanlab.tables.target import Target

_MIDWEST = "state area poptotal popdensity percwhite percblack percamerindan percasian perchsd percollege"


def number_tables() -> Iterator[tuple[str, pd.DataFrame]]:
    from plotnine import data

    houses = _marked(pd.read_csv(real_data() / "california" / "housing.csv"), "median_house_value")
    yield "California, house value", houses
    yield "The same, no location", houses.drop(columns=["longitude", "latitude"])
    yield "Chinese cities, share over 60", _marked(_census(), "pct_age_60_plus_2020")
    poverty = "percbelowpoverty"
    counties = data.midwest[[*_MIDWEST.split(), "percprof", "percpovertyknown", "inmetro", poverty]]
    yield "Midwest counties, poverty, no location", _marked(counties, poverty)


def _census() -> pd.DataFrame:
    import geopandas as gpd
    import shapely

    folder = real_data() / "china_census"
    shapes = gpd.read_file(folder / "prefectures.geojson")
    centres = shapely.get_coordinates(shapely.centroid(shapes.geometry.to_numpy()))
    located = pd.DataFrame(centres, shapes["code"].astype(int), ["lon", "lat"])
    later = pd.read_csv(folder / "population.csv")[["code", "pct_age_60_plus_2020"]]
    cities = pd.read_csv(folder / "indicators_2010.csv").join(located, on="code").merge(later)
    return cities.drop(columns=["code", "name", "province"])


def _marked(table: pd.DataFrame, amount: str) -> pd.DataFrame:
    table = table.dropna(subset=amount).reset_index(drop=True)
    y, rows = np.log(table.pop(amount).to_numpy(float)), np.arange(len(table))
    target = Target("y", (), np.full(len(y), -1), y, ordered=True)
    test = make_splits(Dataset(amount, table, (rows + 1).astype(str), amount, target), holdout())[0].test
    return table.copy().assign(y=y, split=np.where(np.isin(rows, test), "test", "train"))
