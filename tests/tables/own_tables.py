"""Simulated tables, and the reading of one without torch."""

import numpy as np
import pandas as pd

from urbanlab.tables.columns.own_table import read_dataset
from urbanlab.tables.columns.roles import Roles
from urbanlab.tables.reading.options import ReadOptions

ROLES = {"levels": None, "binning": "quantile", "ordered": None, "id": None, "time": None, "themes": None}


def dataset(source, target="y", fold_column=None, **roles):
    roles = ROLES | {"drop": [], "keep": [], "categories": []} | roles
    return read_dataset(source, Roles(target=target, **roles), ReadOptions(), fold_column)


def panel(places=40, periods=8, noise=0.15, columns=10, seed=0):
    """Places that repeat, each with a random label, so that any accuracy above chance is a leak."""
    rng, place = np.random.default_rng(seed), np.repeat(np.arange(places), periods)
    values = rng.normal(size=(places, columns))[place] + noise * rng.normal(size=(len(place), columns))
    frame = pd.DataFrame(values.round(3)).add_prefix("x")
    return frame.assign(
        ort=place, t=np.tile(np.arange(periods), places) + 1, y=rng.integers(3, size=places)[place]
    )
