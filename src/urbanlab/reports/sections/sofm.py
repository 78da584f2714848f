"""A self-organising map's units: how full they are, how far apart, and what they hold."""

from dataclasses import fields
from pathlib import Path

from urbanlab.core.files import read_json
from urbanlab.methods.som.lattice import Lattice
from urbanlab.reports.figures.som import MOST_PLANES, component_planes, unit_figure
from urbanlab.reports.page import Page
from urbanlab.tables.writing import read_csv


def add(page: Page, folder: Path) -> None:
    saved, units = read_json(folder / "lattice.json"), read_csv(folder / "units.csv")
    lattice = Lattice(**{field.name: saved[field.name] for field in fields(Lattice)})
    page.heading("The self-organising map")
    page.text(
        f"A {lattice.grid} grid of {lattice} units, with rows in {units['rows'].gt(0).sum():,}. "
        "Units count from 0 at the top left, row by row."
    )
    fullest = units.loc[units["rows"].idxmax()]
    page.findings(
        [
            f"The rows fill {units['rows'].gt(0).sum():,} of the {len(units):,} units of a {lattice} "
            f"self-organising map. The fullest, unit {int(fullest['unit'])}, holds {int(fullest['rows']):,}."
        ]
    )
    numbers = units["unit"].astype("str").tolist()
    u_matrix = unit_figure(lattice, units["u_matrix"].to_numpy(), "U-matrix", numbers)
    page.figure(u_matrix, "u_matrix", "The U-matrix: dark ridges part clusters.")
    page.figure(unit_figure(lattice, units["rows"].to_numpy(), "Rows", numbers), "hits", "Rows in each unit.")
    planes = units.filter(regex="^mean_").rename(columns=lambda name: name.removeprefix("mean_"))
    if not planes.empty:
        first = (
            f" These are the first {MOST_PLANES}: units.csv has all." if planes.shape[1] > MOST_PLANES else ""
        )
        caption = (
            f"Component planes: each unit's mean in the table's own units, grey where it has none.{first}"
        )
        page.figure(component_planes(lattice, planes), "component_planes", caption)
