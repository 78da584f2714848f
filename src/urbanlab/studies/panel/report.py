"""The files of `panel`, and its report, which is an audit of what was joined, filled and found suspect."""

from pathlib import Path

import pandas as pd

from urbanlab.core.files import write_json
from urbanlab.core.wording import counted
from urbanlab.reports.page import Page
from urbanlab.reports.table_files import write_tables
from urbanlab.studies.panel import figures
from urbanlab.studies.panel.study import Panel
from urbanlab.tables.dataset import SIMULATED
from urbanlab.tables.writing import write_csv


def write_panel(panel: Panel, folder: Path, notice: str | None = None) -> str:
    """Returns a sentence that sums it up. `notice` says that the data is simulated."""
    write_csv(panel.frame.assign(source=SIMULATED) if notice else panel.frame, folder / "panel.csv")
    names = ("columns", "coverage", "suspects", "unmatched", "respelled", "filled", "corrected", "overlaps")
    for name in names:
        table = getattr(panel, name)
        write_csv(table.assign(source=SIMULATED) if notice else table, folder / f"{name}.csv")
    tables = {"descriptives": panel.descriptives}
    write_tables(tables, folder / "descriptives.xlsx", notice)
    write_json(panel.metrics | {"notice": notice}, folder / "metrics.json")

    page = Page("Panel", lead := _lead(panel), notice)
    page.notes([*panel.cautions, *panel.notes])
    _suspects(page, panel)
    _places(page, panel)
    _coverage(page, panel)
    _changes(page, panel)
    page.heading("Sources")
    _table(page, panel.columns, "columns", "Check that a column from several tables has one unit in all.")
    page.notes(" ".join(notes) for notes in panel.reading_notes.values())
    page.heading("Descriptive statistics")
    page.table(
        panel.descriptives,
        "Over all rows, filled and suspect cells included. For the paper: descriptives.xlsx and "
        "latex/descriptives.tex.",
    )
    page.save(folder / "report.html", tables)
    return lead


def _lead(panel: Panel) -> str:
    counts, frame = panel.metrics, panel.frame
    span = ""
    if "time" in frame:
        first, last = panel.coverage["time"].iloc[[0, -1]]
        span = f" in {first}" if first == last else f" in {counts['periods']:,} periods, {first} to {last}"
        span += ", balanced" * (first != last and counts["rows"] == counts["places"] * counts["periods"])
    return (
        f"{counted(counts['rows'], 'row')} and {counted(counts['columns'], 'column')} for "
        f"{counted(counts['places'], 'place')}{span}. Cells: {counts['missing']:,} empty, "
        f"{counts['filled']:,} filled, {counts['suspects']:,} suspect."
    )


def _table(page: Page, table: pd.DataFrame, name: str, caption: str) -> None:
    shown = table.set_index("id", drop=False) if "id" in table else table
    shown = shown.rename(columns=lambda column: column.replace("_", " "))
    page.table(shown.astype({"time": "str"} if "time" in shown else {}), caption, name)


def _suspects(page: Page, panel: Panel) -> None:
    page.heading("Suspect cells")
    if panel.suspects.empty:
        page.text("No outlier, no jump in a series and no change of unit was found.")
        return
    worst = panel.suspects.iloc[0]
    when = f"time: {worst['time']}, " if "time" in worst else ""
    page.text(
        "These cells are still in the panel as their sources have them. Some may be true, as after a change "
        "of boundary. To empty one, add to the recipe corrections: "
        f"[{{id: {worst['id']}, {when}{worst['column']}: missing}}], or give its right value. "
        "For a change of unit, give that source a scale."
    )
    _table(
        page,
        panel.suspects,
        "suspects",
        "Expected is the place's nearest value, or the median of all places, or what related columns imply.",
    )
    page.figure(
        figures.suspects(panel.frame, panel.suspects),
        "suspects",
        "The most suspect cells, in orange. Dotted: expected.",
    )


def _places(page: Page, panel: Panel) -> None:
    page.heading("Places")
    if panel.unmatched.empty:
        page.text("Every place is in every source.")
    else:
        page.text(
            f"{counted(len(panel.unmatched), 'place')} could not be matched in every source. "
            "Names under 'perhaps' were not joined. If two are one place, "
            "say so in the recipe, as in places: {one name: the other}."
        )
        _table(page, panel.unmatched, "unmatched", "Unmatched places.")
    if len(panel.respelled):
        spellings = panel.respelled.drop_duplicates(["written", "id"])
        page.text(f"{counted(len(spellings), 'name')} joined a place that is spelt otherwise.")
        _table(page, spellings, "respelled", "Each spelling, in the first table that has it.")


def _coverage(page: Page, panel: Panel) -> None:
    page.heading("Coverage")
    coverage, places = panel.coverage, panel.metrics["places"]
    if panel.metrics["periods"] == 1:
        _table(page, coverage, "coverage", f"How many of the {places:,} places have a value.")
        return
    counts = coverage.assign(read=coverage["places"] - coverage["filled"]).pivot(
        index="column", columns="time", values="read"
    )
    counts = counts.loc[coverage["column"].unique(), coverage["time"].unique()]
    caption = f"How many of the {places:,} places have a value that was not filled."
    if len(counts) > figures.MOST_COLUMNS:
        counts = counts.loc[counts.sum(axis=1).sort_values(kind="stable").index]
        caption += f" The {figures.MOST_COLUMNS} emptiest columns."
    page.figure(figures.coverage(counts, places), "coverage", f"{caption} All counts are in coverage.csv.")


def _changes(page: Page, panel: Panel) -> None:
    page.heading("Filled and corrected cells")
    if panel.filled.empty:
        page.text("Nothing was filled.")
    else:
        _table(page, panel.filled, "filled", "Filled cells. Columns computed from them rest on them too.")
    if len(panel.corrected):
        _table(page, panel.corrected, "corrected", "Cells that the recipe corrects.")
    if len(panel.overlaps):
        _table(page, panel.overlaps, "overlaps", "Cells on which sources disagree.")
