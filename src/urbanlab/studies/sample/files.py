"""The sample's files: clean tables, indicator systems, and the same cities as offices would publish them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.files import atomic, write_text
from urbanlab.studies.sample import places
from urbanlab.studies.sample.island import city_map
from urbanlab.tables.writing import write_csv

CONTENTS = """\
Every place and number in these files is simulated.
  cities.csv, cities.geojson        cities from 2010 to 2023, and their boundaries
  system.yaml                       an indicator system for them
  census.csv, census.yaml           the same in 2023, with populations of 2010
  raw/                              the same as offices publish them, with mistakes
  towns.xlsx, new_towns.csv         towns with their incomes, and further ones
  districts.csv, new_districts.csv  points with their rents, and further ones
"""
_SYSTEM = """\
id: city
time: year
region: province
indicators:
  gdp_per_head: {group: economy}
  graduates: {group: economy}
  doctors: {group: society}
  over_65: {group: society, direction: cost}
  pm25: {group: environment, direction: cost}
  parks: {group: environment}
"""
_CENSUS = """\
id: city
region: province
indicators:
  gdp_per_head: {group: economy}
  factory_jobs: {group: economy}
  graduates: {group: people}
  over_65: {group: people, direction: cost}
  pm25: {group: environment, direction: cost}
  parks: {group: environment}
"""


def write_sample(folder: Path, seed: int) -> None:
    random = np.random.default_rng(seed)
    names, points, boundaries = city_map(random)
    cities = places.cities(random, names, points)
    towns, districts = places.towns(random, 600), places.districts(random, 1600)
    tables = {
        "cities.csv": cities,
        "census.csv": _census(cities),
        "new_towns.csv": towns[500:],
        "districts.csv": districts[:1500],
        "new_districts.csv": districts[1500:],
    }
    for name, table in tables.items():
        write_csv(table, folder / name)
    with atomic(folder / "towns.xlsx") as path:
        towns[:500].to_excel(path, sheet_name="Simulated towns", index=False, engine="xlsxwriter")
    texts = {
        "README.txt": CONTENTS,
        "cities.geojson": json.dumps(boundaries),
        "system.yaml": _SYSTEM,
        "census.yaml": _CENSUS,
    }
    for name, text in texts.items():
        write_text(text, folder / name)
    _write_raw(cities[cities["year"] >= 2018], folder / "raw")


def _census(cities: pd.DataFrame) -> pd.DataFrame:
    first, last = (cities[cities["year"] == year].reset_index(drop=True) for year in places.YEARS[[0, -1]])
    census = last.drop(columns=["year", "labour", "capital", "gdp", "co2"])
    census.insert(2, "pop2010", first["population"])
    return census.rename(columns={"population": "pop2023"})


def _write_raw(cities: pd.DataFrame, folder: Path) -> None:
    """Three layouts, with a total row, one misprint, one misspelt city and one gap."""
    names = cities["city"].unique()
    headers = {
        "city": "City",
        "province": "Province",
        "gdp": "Gross product (million, 2020 prices)",
        "population": "Residents",
        "doctors": "Doctors per 1,000",
    }
    printed = cities.copy()
    printed.loc[(cities["city"] == names[20]) & (cities["year"] == 2023), "gdp"] *= 100
    with atomic(folder / "yearbook.xlsx") as path, pd.ExcelWriter(path, engine="xlsxwriter") as workbook:
        for year, rows in printed.groupby("year"):
            total = cities.loc[rows.index, ["gdp", "population"]].sum().round(1).to_dict() | {"city": "Total"}
            page = pd.concat([pd.DataFrame([total]), rows])[list(headers)].rename(columns=headers)
            page.to_excel(workbook, sheet_name=str(year), startrow=2, index=False)
            workbook.sheets[str(year)].write(0, 0, f"Table 2-1 Main indicators of cities, {year}")
            workbook.sheets[str(year)].write(len(page) + 3, 0, "Source: simulated.")

    air = cities.pivot(index="city", columns="year", values="pm25").rename(str.upper).rename_axis("Station")
    air.iloc[7, 2] = np.nan
    write_text(air.to_csv(sep=";", decimal=",", na_rep="n/a", lineterminator="\n"), folder / "air.csv")

    survey = cities.melt(["city", "year"], ["graduates", "parks"], "measure").rename(columns={"city": "area"})
    write_csv(survey.replace({names[40]: names[40][:-2] + names[40][-1]}), folder / "survey.csv")
