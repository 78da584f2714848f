"""Simulated files in the shapes that publishers use, with the faults that an audit should find."""

from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.files import write_text
from urbanlab.tables.writing import write_csv

NOTICE = "These towns are simulated. For your own, give recipe= or files=."
_YEARS = range(2016, 2022)
_TABLES = ("economy", "air", "land", "prices", *(f"people_{year}" for year in _YEARS))
FILES = {f"simulated_{name}.csv" for name in _TABLES}
_RECIPE = """\
# The recipe of the simulated example. Paths start from this file's folder.
# A column is named by its header, by a start of it, or by its position from 1.
sources:
  # A row for each place and year
  - path: simulated_economy.csv
    id: Town
    time: Year
    columns: {gdp: Gross product, fdi: Foreign}
  # A file for each year, stacked. For one file, write its year, as in time: 2020
  - path: simulated_people_*.csv
    id: Name
    time: filename
    columns: {population: Residents}
  # Years across the columns
  - {path: simulated_air.csv, id: 1, years: so2}
  # A row for each place, year and measure
  - {path: simulated_land.csv, id: area, time: year, pivot: {names: measure, values: value}}
  # No id: the same for every place
  - {path: simulated_prices.csv, time: year, columns: [cpi]}

# The report proposes near matches. Accept one like this:
# places: {Eastbrok: Eastbrook}
# The report lists suspect cells. Correct or empty one like this:
# corrections:
#   - {id: Northfield, time: 2019, gdp: missing}

fill: interpolate
deflate: {columns: [gdp], index: cpi, base: 2020}
derive:
  fdi_share: fdi / gdp
  real_gdp_per_head: 1e6 * real_gdp / population
  real_growth: growth(real_gdp)
where: time >= 2017
"""


def write_example(folder: Path) -> Path:
    """Write the files and their recipe, and return the recipe's path."""
    rng, years = np.random.default_rng(16), np.array(_YEARS)
    ends = ("field", "brook", "gate", "haven", "moor", "wick")
    towns = [start + end for start in ("North", "East", "Ash", "Stone", "Mill") for end in ends]

    def series(level: float, growth: float, digits: int = 1) -> pd.DataFrame:
        steps = rng.normal(growth, 0.02, (len(towns), len(years))).cumsum(axis=1)
        own = size * rng.lognormal(0, 0.25, (len(towns), 1))
        return pd.DataFrame(level * own * np.exp(steps), towns, years).round(digits)

    size = rng.lognormal(0, 0.5, (len(towns), 1))
    people, gdp, fdi, so2 = series(9e4, 0.01, 0), series(3000, 0.06), series(120, 0.04), series(800, -0.08)
    land = {"built_up_km2": series(20, 0.02), "parks_km2": series(3, 0.03, 2)}
    gdp.loc["Northfield", 2019] *= 100
    fdi.loc["Ashgate", 2018] = so2.loc["Millmoor", 2019] = np.nan
    economy = {
        "Gross product (million, current prices)": gdp.stack(),
        "Foreign investment (million)": fdi.stack(),
    }
    tables = {
        "economy": pd.DataFrame(economy).round(1).rename_axis(["Town", "Year"]),
        **{f"people_{year}": people[year].rename_axis("Name").to_frame("Residents") for year in years},
        "air": so2.rename(str.upper).rename_axis("Station"),
        "land": pd.concat({measure: table.stack() for measure, table in land.items()})
        .rename({"Eastbrook": "Eastbrok"})
        .rename_axis(["measure", "area", "year"])
        .to_frame("value"),
        "prices": pd.DataFrame(
            {"cpi": (100 * 1.025 ** (years - 2016)).round(1)}, pd.Index(years, name="year")
        ),
    }
    for name, table in tables.items():
        write_csv(table.reset_index(), folder / f"simulated_{name}.csv")
    write_text(_RECIPE, folder / "panel.yaml")
    return folder / "panel.yaml"
