"""Which layers a model of the map relies on."""

from pathlib import Path

from urbanlab.reports.figures.effects import importance_and_direction
from urbanlab.reports.page import Page
from urbanlab.tables.writing import read_csv


def add(page: Page, folder: Path) -> None:
    layers = read_csv(folder / "layer_importance.csv", ["layer"]).rename(columns={"layer": "indicator"})
    page.heading("The layers that it relies on")
    page.figure(
        importance_and_direction(layers, None),
        "layer_importance",
        "How far predictions move, on average, when a layer is wiped off the map and its attributes take "
        "their medians. This describes the model, not causes.",
    )
