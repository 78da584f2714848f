"""The simulated cities that `grade` and `efficiency` use when they are given no table."""

from typing import Any

import numpy as np
import pandas as pd

from urbanlab.tables.reading.table import Table

# Classes I to V of China's surface water standard GB 3838-2002, in mg/L. Phosphorus is that of rivers.
WATER_STANDARDS: dict[str, dict[str, Any]] = {
    "dissolved_oxygen": {"standards": [7.5, 6, 5, 3, 2]},
    "permanganate_index": {"direction": "cost", "standards": [2, 4, 6, 10, 15]},
    "chemical_oxygen_demand": {"direction": "cost", "standards": [15, 15, 20, 30, 40]},
    "ammonia_nitrogen": {"direction": "cost", "standards": [0.15, 0.5, 1.0, 1.5, 2.0]},
    "total_phosphorus": {"direction": "cost", "standards": [0.02, 0.1, 0.2, 0.3, 0.4]},
}
ECO_SYSTEM: dict[str, Any] = {
    "id": "city",
    "time": "year",
    "region": "region",
    "indicators": {
        "gdp_per_capita": {"group": "economy"},
        "gdp_growth": {"group": "economy"},
        "research_share": {"group": "economy"},
        "hospital_beds": {"group": "society"},
        "unemployment": {"group": "society", "direction": "cost"},
        "park_area": {"group": "society"},
        **{name: {"group": "water", **entry} for name, entry in WATER_STANDARDS.items()},
    },
}
PRODUCTION: dict[str, Any] = {
    "id": "city",
    "time": "year",
    "inputs": ["capital", "labour"],
    "outputs": ["gdp"],
}

_CITIES, _YEARS = 36, (2010, 2015, 2020)


def eco_cities() -> Table:
    """36 made-up cities in three years, which differ in wealth, pollution and size, and mostly improve."""
    rng = np.random.default_rng(0)
    city, step = np.divmod(np.arange(_CITIES * len(_YEARS)), len(_YEARS))

    def trait(trend: float) -> np.ndarray:
        return rng.normal(size=_CITIES)[city] + step * rng.normal(trend, 0.2, _CITIES)[city]

    def around(typical: float, driver: np.ndarray, noise: float) -> np.ndarray:
        return typical * np.exp(driver + noise * trait(0))

    wealth = trait(0.4) + 0.5 * (1 - city % 3)
    pollution, size = trait(-0.4) - 0.2 * wealth, trait(0.05)
    labour, capital = around(2000, 0.6 * size, 0.1), around(400, 0.6 * size + 0.3 * wealth, 0.3)
    columns = {
        "gdp_per_capita": around(50_000, 0.4 * wealth, 0.1),
        "gdp_growth": 5 - 1.5 * step + 2.5 * trait(0),
        "research_share": around(1.5, 0.35 * wealth, 0.25),
        "hospital_beds": around(50, 0.2 * wealth, 0.15),
        "unemployment": around(4, -0.15 * wealth, 0.2),
        "park_area": around(12, 0.15 * wealth - 0.1 * pollution, 0.2),
        "dissolved_oxygen": around(5.5, -0.2 * pollution, 0.1),
        "permanganate_index": around(5.5, 0.4 * pollution, 0.2),
        "chemical_oxygen_demand": around(20, 0.3 * pollution, 0.15),
        "ammonia_nitrogen": around(0.8, 0.6 * pollution, 0.3),
        "total_phosphorus": around(0.17, 0.5 * pollution, 0.3),
        "capital": capital,
        "labour": labour,
        "gdp": around(0.2, 0.04 * step, 0.25) * capital**0.45 * labour**0.55,
    }
    keys = {
        "city": [f"City {number + 1:02}" for number in city],
        "year": np.array(_YEARS)[step],
        "region": np.array(["Coast", "Plain", "Hills"])[city % 3],
    }
    return Table.of(pd.DataFrame(keys | columns).round(3), "the simulated cities")
