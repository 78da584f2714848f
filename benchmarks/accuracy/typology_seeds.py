"""Do the types change with the seed?

The share of shrinking census cities that keep their type between two seeds, over every pair of four seeds, on
a 2 x 2 map. "Twelve indicators" is the system of `benchmarks/inputs/census.py`. Each of the 20 random systems
has 4 to 15 of the census's columns, counts taken per head, with random directions. Our types must also keep
their numbers. The peers get the same weighted indicators, and their clusters are matched one to one in their
favour. Explained is the share of the variance that lies between types. The defaults were chosen on other
random systems, of this table and of two others.
"""

from itertools import combinations

import numpy as np
import pandas as pd
from minisom import MiniSom
from sklearn.cluster import KMeans

import urbanlab
from benchmarks.harness import real_data
from benchmarks.inputs.census import PEOPLE, POPULATIONS, SYSTEM, census_cities, census_columns
from urbanlab.config import node
from urbanlab.methods.som.consensus import aligned
from urbanlab.studies.scaled import Scaled, ScalingOptions
from urbanlab.tables.indicators.places import read_places
from urbanlab.tables.indicators.system import read_system
from urbanlab.tables.reading.table import Table

SEEDS, SYSTEMS, TYPES = range(4), 20, 4
OURS, PAPER = "typology", "one run of the published online rule"
ONLINE = {"consensus": False, "starts": 1, "rule": "online", "radius": 1.5, "final_radius": 0}


def random_systems():
    census, rng = census_columns(real_data()), np.random.default_rng(2020)
    columns = census.select_dtypes("number").drop(columns=["code", PEOPLE, *POPULATIONS.values()])
    columns = columns.apply(lambda column: column / census[PEOPLE] if column.median() > 1000 else column)
    table = census[["code", *POPULATIONS.values()]].join(columns)
    for _ in range(SYSTEMS):
        names = rng.choice(columns.columns, rng.integers(4, 16), replace=False)
        directions = {name: {"direction": rng.choice(["benefit", "cost"], p=[0.75, 0.25])} for name in names}
        yield table, {"id": "code", "indicators": directions}


def trials(frame, source):
    shrinking = Table.of(frame[frame[POPULATIONS["after"]] < frame[POPULATIONS["before"]]])
    scaled = Scaled.of(read_places(shrinking, read_system(source)), ScalingOptions.of(node("", "typology")))
    points = (scaled.z - scaled.z.mean(axis=0)) * np.sqrt(scaled.weights)

    def ours(seed, changes):
        result = urbanlab.typology(frame, source, **POPULATIONS, **changes, seed=seed, compare_sizes=[])
        return result.types["type"].dropna().to_numpy(int) - 1

    def minisom(seed):
        som = MiniSom(2, 2, points.shape[1], random_seed=seed)
        som.random_weights_init(points)
        som.train(points, 20, random_order=True, use_epochs=True)
        return np.array([np.ravel_multi_index(som.winner(point), (2, 2)) for point in points])

    methods = {
        OURS: lambda seed: ours(seed, {}),
        PAPER: lambda seed: ours(seed, ONLINE),
        "MiniSom, 20 epochs": minisom,
        "k-means++, best of 10": lambda seed: KMeans(TYPES, n_init=10, random_state=seed).fit_predict(points),
    }
    for method, run in methods.items():
        labels = [run(seed) for seed in SEEDS]
        means = pd.DataFrame(points).groupby(labels[0]).transform("mean").to_numpy()
        for first, second in combinations(labels, 2):
            kept = first == (second if method == OURS else aligned(second, first, TYPES))
            yield {"method": method, "kept": kept.mean(), "explained": (means**2).sum() / (points**2).sum()}


def measure() -> pd.DataFrame:
    cases = {"twelve indicators": [(census_cities(real_data()), SYSTEM)], "random": random_systems()}
    rows = [
        {"systems": name} | row for name, cases in cases.items() for case in cases for row in trials(*case)
    ]
    return (
        pd.DataFrame(rows)
        .groupby(["systems", "method"], sort=False)
        .agg(
            **{
                "kept, mean": ("kept", "mean"),
                "kept, worst pair": ("kept", "min"),
                "pairs with 95% kept": ("kept", lambda kept: (kept >= 0.95).mean()),
                "explained": ("explained", "mean"),
            }
        )
        .reset_index()
    )
