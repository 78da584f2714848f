"""The simulated cities that `typology` uses when it is given no table."""

from typing import Any

import numpy as np
import pandas as pd

from urbanlab.tables.reading.table import Table

POPULATIONS = {"before": "population_2010", "after": "population_2020"}
KINDS = ("mining", "farming", "industrial", "commuter", "growing")
REGIONS = ("North", "West", "Centre", "Coast")
# Group, direction, and the typical value in each kind of city.
_INDICATORS = {
    "density": ("population", "benefit", (300, 450, 900, 1300, 1500)),
    "aged_share": ("population", "cost", (19, 21, 14, 13, 10)),
    "gdp_per_capita": ("economy", "benefit", (42_000, 28_000, 78_000, 48_000, 95_000)),
    "industry_share": ("economy", "benefit", (48, 22, 55, 30, 40)),
    "service_share": ("economy", "benefit", (33, 36, 35, 56, 50)),
    "unemployment": ("economy", "cost", (7.5, 3.5, 4, 3.5, 3)),
    "built_up_growth": ("space", "benefit", (15, 45, 35, 70, 80)),
    "night_light": ("space", "benefit", (0.5, 0.25, 1.5, 1.1, 2.5)),
    "road_per_person": ("society", "cost", (24, 15, 22, 17, 14)),
    "green_cover": ("society", "benefit", (32, 44, 36, 42, 42)),
    "pm25": ("society", "cost", (45, 26, 55, 40, 36)),
    "floor_per_person": ("society", "benefit", (29, 46, 35, 41, 34)),
}
SHRINKING_SYSTEM: dict[str, Any] = {
    "id": "city",
    "region": "region",
    "indicators": {name: {"group": group, "direction": way} for name, (group, way, _) in _INDICATORS.items()},
}


def shrinking_cities(count: int = 240) -> Table:
    """Made-up cities of five kinds, four of which mostly shrink. `simulated_kind` is not an indicator."""
    rng = np.random.default_rng(0)
    kind = rng.choice(len(KINDS), count, p=(0.17, 0.2, 0.11, 0.12, 0.4))
    region = np.where(
        rng.random(count) < 0.5, np.take((0, 1, 2, 2, 3), kind), rng.choice(len(REGIONS), count)
    )
    before = rng.lognormal(14.5, 0.6, count)
    change = rng.normal(np.take((-0.2, -0.11, -0.05, -0.06, 0.14), kind), 0.05)
    columns = {
        "city": [f"City {number:03}" for number in range(1, count + 1)],
        "region": np.take(REGIONS, region),
        "simulated_kind": np.take(KINDS, kind),
        POPULATIONS["before"]: before.round(),
        POPULATIONS["after"]: (before * (1 + change)).round(),
    }
    for name, (_, _, typical) in _INDICATORS.items():
        columns[name] = (np.take(typical, kind) * rng.lognormal(0, 0.15, count)).round(2)
    return Table.of(pd.DataFrame(columns), "the simulated cities")
