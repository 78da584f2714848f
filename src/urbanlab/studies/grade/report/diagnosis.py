"""The report's sections on what holds places back."""

import pandas as pd

from urbanlab.core.wording import joined
from urbanlab.reports.headers import for_reading
from urbanlab.reports.page import Page
from urbanlab.studies.grade.report import figures
from urbanlab.studies.grade.study import Grading
from urbanlab.tables.periods import in_year, latest
from urbanlab.tables.writing import cell_text


def add_weakest(page: Page, result: Grading, scores: pd.DataFrame) -> None:
    page.heading(f"Weakest indicators{in_year(scores)}")
    weakest = latest(result.weakest)
    texts = weakest["indicator"] + ": " + weakest["value"].map(cell_text)
    texts += " (" + weakest["standing"].map("{:.0%}".format).astype("str") + ")"
    joined = texts.groupby(weakest["id"]).agg("; ".join)
    page.table(
        for_reading(scores.filter(["id", "name", "rank"]).assign(weakest=scores["id"].map(joined))),
        "Each value, and in brackets the share of places that do worse on it.",
        "weakest_by_place",
    )


def add_obstacles(page: Page, result: Grading) -> str:
    shown, groups = latest(result.obstacles), list(result.system.groups)
    means = shown.groupby(["indicator", "group"], as_index=False)["obstacle"].mean()
    greatest = (f"{row.indicator} ({row.obstacle:.0%})" for row in means.nlargest(3, "obstacle").itertuples())
    finding = (
        f"What holds places back most{in_year(shown)} is {joined(greatest)}, as shares of their gap to the "
        "best."
    )
    page.heading(f"What holds places back{in_year(shown)}")
    page.text(finding)
    page.figure(figures.by_indicator(means, "obstacle", groups), "obstacles", "Mean obstacle degrees.")
    if len(groups) > 1 and result.paths is not None:
        by_group = result.obstacles.pivot_table("obstacle", "time", "group", "sum")[groups]
        by_group = by_group.div(result.scores.groupby("time").size(), axis=0)
        by_group = by_group.rename_axis(index="Period").reset_index(allow_duplicates=True)
        page.table(
            by_group.astype({"Period": "str"}), "Each group's mean obstacle degree.", "obstacles_by_group"
        )
    first = shown[shown["obstacle"] > 0].groupby("id").head(3)
    texts = first["indicator"] + first["obstacle"].map(" ({:.0%})".format).astype("str")
    places = first.drop_duplicates("id").filter(["id", "name"])
    places["obstacles"] = places["id"].map(texts.groupby(first["id"]).agg("; ".join))
    page.table(
        for_reading(places),
        "Each place's three greatest obstacles. obstacles.csv has every indicator.",
        "obstacles_by_place",
    )
    return finding


def add_coordination(page: Page, table: pd.DataFrame) -> str:
    lagging = table["lagging"].value_counts()
    finding = (
        f"The group of indicators that most often lags behind the others{in_year(table)} is "
        f"{lagging.index[0]}, in {lagging.iloc[0]:,} of {len(table):,} places."
    )
    page.heading(f"How evenly places develop{in_year(table)}")
    page.text(
        f"{finding} The median coupling is {table['coupling'].median():.3f}, and the median "
        f"coordination {table['coordination'].median():.3f}."
    )
    ordered = table.sort_values("coordination", ascending=False)
    page.table(for_reading(ordered), "The lagging group is the one with the lowest score.", "coordination")
    return finding
