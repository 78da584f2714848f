"""The simulated island's cities, towns and districts."""

import numpy as np
import pandas as pd
from scipy.special import expit

from urbanlab.studies.sample.island import in_degrees, on_land, province_of, smooth_field

YEARS = np.arange(2010, 2024)


def cities(random: np.random.Generator, names: list[str], points: np.ndarray) -> pd.DataFrame:
    """A row for each city and year. Wealth, industry and age vary over the map, and drive all else."""
    count, age = len(names), YEARS - YEARS[0]

    def trait(noise: float) -> np.ndarray:
        values = smooth_field(random, 2.2)(points) + random.normal(0, noise, count)
        return ((values - values.mean()) / values.std())[:, None]

    def series(level: np.ndarray, trend: np.ndarray | float, spread: float) -> np.ndarray:
        walk = random.normal(0, 0.008, (count, len(YEARS))).cumsum(axis=1)
        return np.exp(level + random.normal(0, spread, (count, 1)) + trend * age + walk)

    wealth, industry, old, progress = trait(0.45), trait(0.5), trait(0.5), trait(0.6)
    population = series(12 + 0.3 * wealth, 0.004 * (wealth - old - industry), 0.5)
    labour = population * series(-0.75 - 0.06 * old, 0, 0.04)
    capital = labour * series(-2 + 0.2 * wealth + 0.15 * industry, 0.02, 0.15)
    gdp = capital**0.35 * labour**0.65 * series(-2.1 + 0.15 * wealth, 0.012 + 0.007 * progress, 0.08)
    gdp *= np.exp(random.normal(0, 0.008, len(YEARS)).cumsum())
    columns = {
        "population": population.round(),
        "labour": labour.round(),
        "capital": capital.round(),
        "gdp": gdp.round(1),
        "co2": (gdp * series(-1.2 + 0.35 * industry, -0.02 - 0.008 * progress, 0.15)).round(1),
        "gdp_per_head": (1e6 * gdp.round(1) / population.round()).round(),
        "graduates": series(3 + 0.25 * wealth - 0.1 * industry, 0.02, 0.1).round(1),
        "factory_jobs": series(2.9 + 0.35 * industry, -0.015, 0.1).round(1),
        "over_65": series(2.8 + 0.2 * old, 0.012, 0.05).round(1),
        "doctors": series(1 + 0.2 * wealth, 0.01, 0.15).round(2),
        "pm25": series(3.2 + 0.3 * industry - 0.1 * wealth, -0.03, 0.12).round(1),
        "parks": series(2.6 - 0.2 * industry + 0.1 * wealth, 0.01, 0.2).round(1),
    }
    keys = {
        "city": np.repeat(names, len(YEARS)),
        "province": np.repeat(province_of(points), len(YEARS)),
        "year": np.tile(YEARS, count),
    }
    table = pd.DataFrame(keys | {name: values.ravel() for name, values in columns.items()})
    return table.sort_values(["city", "year"], ignore_index=True)


def towns(random: np.random.Generator, count: int) -> pd.DataFrame:
    """Towns with no location. Their `income` depends on all but `rainfall`."""
    size, schooling, remoteness, work, rain = random.normal(size=(5, count))
    schooling, coast = 0.5 * size + 0.85 * schooling, random.random(count) < 0.3
    income = 0.06 * size + 0.16 * schooling + 0.1 * work - 0.2 * expit(3 * remoteness) + 0.08 * coast
    income += 0.08 * np.tanh(2 * schooling * work) + random.normal(0, 0.05, count)
    return pd.DataFrame(
        {
            "town": [f"Town {number + 1}" for number in range(count)],
            "population": np.exp(9.5 + 0.8 * size).round(),
            "graduates": (100 * expit(0.4 * schooling - 1.2)).round(1),
            "employment": (100 * expit(0.3 * work + 0.9)).round(1),
            "km_to_city": np.exp(3.3 + 0.6 * remoteness).round(1),
            "rainfall": (900 + 150 * rain).round(),
            "coast": np.where(coast, "yes", "no"),
            "income": (30_000 + 20_000 * income).round(-1),
        }
    )


def districts(random: np.random.Generator, count: int) -> pd.DataFrame:
    """Points whose `rent` depends on their indicators, and on a surface that no column holds."""
    points = random.uniform(-1, 1, (4 * count, 2))
    points = points[on_land(points)][:count]
    density, age, distance = random.normal(size=(3, count))
    rent = 0.12 * density - 0.05 * age - 0.08 * distance + 0.3 * smooth_field(random, 5)(points)
    longitude, latitude = in_degrees(points).T
    return pd.DataFrame(
        {
            "district": [f"District {number + 1}" for number in range(count)],
            "longitude": longitude,
            "latitude": latitude,
            "density": np.exp(8 + 0.6 * density).round(),
            "building_age": np.exp(3.6 + 0.4 * age).round(),
            "km_to_station": np.exp(0.3 + 0.7 * distance).round(2),
            "rent": np.exp(6.7 + rent + random.normal(0, 0.05, count)).round(),
        }
    )
