"""The report's sections on what holds places back."""

import pandas as pd

from urbanlab.core.wording import listing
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
    )


def add_obstacles(page: Page, result: Grading) -> str:
    shown, groups = latest(result.obstacles), list(result.system.groups)
    means = shown.groupby(["indicator", "group"], as_index=False)["obstacle"].mean()
    greatest = (f"{row.indicator} ({row.obstacle:.0%})" for row in means.nlargest(3, "obstacle").itertuples())
    finding = f"The greatest obstacles{in_year(shown)}, on average: {listing(greatest)}."
    page.heading(f"Obstacles{in_year(shown)}")
    page.text(f"{finding} An obstacle degree is an indicator's share of a place's weighted gap to the best.")
    page.figure(figures.by_indicator(means, "obstacle", groups), "obstacles", "Mean obstacle degrees.")
    if len(groups) > 1 and result.paths is not None:
        by_group = result.obstacles.pivot_table("obstacle", "time", "group", "sum")[groups]
        by_group = by_group.div(result.scores.groupby("time").size(), axis=0).rename_axis(index="period")
        page.table(by_group.reset_index(allow_duplicates=True), "Each group's mean obstacle degree.")
    first = shown[shown["obstacle"] > 0].groupby("id").head(3)
    texts = first["indicator"] + first["obstacle"].map(" ({:.0%})".format).astype("str")
    places = first.drop_duplicates("id").filter(["id", "name"])
    places["obstacles"] = places["id"].map(texts.groupby(first["id"]).agg("; ".join))
    page.table(for_reading(places), "Each place's greatest obstacles. Every indicator is in obstacles.csv.")
    return finding


def add_coordination(page: Page, table: pd.DataFrame) -> str:
    lagging = table["lagging"].value_counts()
    finding = (
        f"The groups' median coupling{in_year(table)} is {table['coupling'].median():.3f}, and their median "
        f"coordination {table['coordination'].median():.3f}. The group that lags most often is "
        f"{lagging.index[0]}, in {lagging.iloc[0]:,} of {len(table):,} places."
    )
    page.heading(f"Coupling coordination{in_year(table)}")
    page.text(
        f"{finding} Coupling is 1 where a place's groups score alike, however low. "
        "Coordination is high only where they score alike and well."
    )
    ordered = table.sort_values("coordination", ascending=False)
    page.table(for_reading(ordered), "Lagging: the lowest group. Every row is in coordination.csv.")
    return finding
