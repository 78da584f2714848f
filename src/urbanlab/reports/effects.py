"""The part of a run's report that says what the model relies on."""

from pathlib import Path
from typing import Any

import pandas as pd

from urbanlab.core.wording import joined
from urbanlab.reports.figures.effects import effect_curves, importance_and_direction, move
from urbanlab.reports.headers import for_reading
from urbanlab.reports.page import Page
from urbanlab.tables.writing import read_csv

_TEXT = ["indicator", "class", "direction"]
_NAMED = 3


def add_effects(page: Page, folder: Path, metrics: dict[str, Any]) -> None:
    if not (folder / "importance.csv").exists():
        return
    page.heading("What it relies on")
    importance = read_csv(folder / "importance.csv", _TEXT)
    page.findings([_strongest(importance)])
    unit = metrics["effect_unit"] if "effect" in importance and importance["effect"].notna().any() else None
    caption = "Bars: how much each indicator moves predictions, whichever way."
    if unit:
        caption += (
            " Dots: which way, when it goes from its lower to its upper quartile, or from the commonest "
            "category to another, and all else stays. The 95% intervals allow for the training sample, and "
            "are wide for indicators that move together."
        )
    page.figure(
        importance_and_direction(importance, unit),
        "importance",
        f"{caption} This describes the model, not causes.",
    )
    listed = importance.drop(columns=["from", "to"], errors="ignore")
    if unit:
        listed.insert(2, "compared", [move(row) for _, row in importance.iterrows()])
    words = {"importance": "Mean absolute effect", "low": "Lower bound", "high": "Upper bound"}
    listed = listed.drop(columns="class", errors="ignore").dropna(axis=1, how="all").rename(columns=words)
    page.table(for_reading(listed), f"An effect is the change in the {unit}." if unit else None, "importance")
    if unit and len(curves := read_csv(folder / "effect_curves.csv", _TEXT)):
        caption = (
            "Effect curves of the strongest numbers: the mean change when one goes from its median to "
            "another value. The dots are at its 2nd, 10th, 25th, 50th, 75th, 90th and 98th percentiles."
        )
        page.figure(effect_curves(curves, unit), "effect_curves", caption)


def _strongest(importance: pd.DataFrame) -> str:
    """A direction is given for a number, where it is clear and the same for every class."""
    strongest = importance[importance["importance"] > 0].head(_NAMED)
    names = []
    for row in strongest.to_dict("records"):
        low, high = pd.to_numeric([row.get("from"), row.get("to")], errors="coerce")
        clear = low < high and row["direction"] in ("raises", "lowers") and "class" not in row
        names.append(
            f"“{row['indicator']}”" + (f" (more {row['direction']} the prediction)" if clear else "")
        )
    return f"The model relies most on {joined(names)}." if names else ""
