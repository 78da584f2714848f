"""The files of `panel`, and its report, which is an audit of what was joined, filled and found suspect."""

from pathlib import Path

import pandas as pd

from urbanlab.core.files import write_json
from urbanlab.core.wording import counted, joined
from urbanlab.reports.headers import for_reading
from urbanlab.reports.methods import SIMULATED_DATA
from urbanlab.reports.page import Page
from urbanlab.reports.table_files import write_tables
from urbanlab.studies.panel import figures
from urbanlab.studies.panel.methods import panel_methods, span_of
from urbanlab.studies.panel.study import Panel
from urbanlab.tables.dataset import SIMULATED
from urbanlab.tables.writing import write_csv

_HEADERS = {"time": "period", "expected": "expected_value", "origin": "found_in", "from": "source"}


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

    page = Page(
        "What does the panel hold, and what needs checking?", lead := _lead(panel), notice, ["panels"]
    )
    page.findings([_gaps(panel), *panel.cautions, *panel.notes])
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
        "Over all rows, filled and suspect cells included. N counts the values, and SD is their standard "
        "deviation.",
        "descriptives",
    )
    page.methods([SIMULATED_DATA if notice else None, *panel_methods(panel)])
    page.save(folder / "report.html", tables)
    return f"{lead} {_gaps(panel)}"


def _lead(panel: Panel) -> str:
    counts = panel.metrics
    balanced = counts["periods"] > 1 and counts["rows"] == counts["places"] * counts["periods"]
    doubts = {
        counted(counts["suspects"], "suspect value"): counts["suspects"],
        f"{counted(counts['unmatched'], 'place')} not found in every source": counts["unmatched"],
    }
    to_check = joined(words for words, count in doubts.items() if count)
    return (
        f"The {'balanced ' * balanced}panel has {counted(counts['columns'], 'column')} for "
        f"{counted(counts['places'], 'place')}{span_of(panel)}, in {counted(counts['rows'], 'row')}. "
    ) + (f"Check {to_check}." if to_check else "Every place is in every source, and no value looks suspect.")


def _gaps(panel: Panel) -> str:
    counts, empty = panel.metrics, panel.frame.isna().sum()
    filled = (
        f"{counted(counts['filled'], 'cell')} had a gap filled."
        if counts["filled"]
        else "Nothing was filled."
    )
    if not counts["missing"]:
        return f"No cell is empty. {filled}"
    share = counts["missing"] / (counts["rows"] * counts["columns"])
    return f"Empty cells: {counts['missing']:,} ({share:.1%}), with the most in {empty.idxmax()}. {filled}"


def _table(page: Page, table: pd.DataFrame, name: str, caption: str) -> None:
    table = table.astype({"time": "str"} if "time" in table else {})
    page.table(for_reading(table.rename(columns=_HEADERS)), caption, name)


def _suspects(page: Page, panel: Panel) -> None:
    if panel.suspects.empty:
        return
    worst = panel.suspects.iloc[0]
    when = f"time: {worst['time']}, " if "time" in worst else ""
    page.heading("Suspect values")
    page.text(
        "These values are still in the panel as their sources have them. Some may be true, as after a change "
        "of boundary. To empty one, add to the recipe corrections: "
        f"[{{id: {worst['id']}, {when}{worst['column']}: missing}}], or give its right value. "
        "For a change of unit, give that source a scale."
    )
    _table(
        page,
        panel.suspects,
        "suspects",
        f"Kinds found: {joined(panel.suspects['kind'].unique())}. The expected value is the place's nearest "
        "one, or the median of all places, or what related columns imply.",
    )
    page.figure(
        figures.suspects(panel.frame, panel.suspects),
        "suspects",
        "The most suspect values, in orange. The dotted line is the expected value.",
    )


def _places(page: Page, panel: Panel) -> None:
    if len(panel.unmatched):
        page.heading("Places that some source lacks")
        page.text(
            "Names that are perhaps the same were not joined. If two are one place, "
            "say so in the recipe, as in places: {one name: the other}."
        )
        _table(page, panel.unmatched, "unmatched", "The likely pairs come first.")
    if len(panel.respelled):
        page.heading("Names that are spelt in several ways")
        spellings = panel.respelled.drop_duplicates(["written", "id"])
        _table(
            page,
            spellings,
            "respelled",
            "Each spelling, the first table that has it, and the place that it joined.",
        )


def _coverage(page: Page, panel: Panel) -> None:
    page.heading("Where the gaps are")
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
    page.heading("Values that the recipe changed")
    _table(page, panel.filled, "filled", "Filled gaps. Columns that are computed from them rest on them too.")
    _table(page, panel.corrected, "corrected", "Values that the recipe corrects.")
    _table(page, panel.overlaps, "overlaps", "Values on which the sources disagree.")
