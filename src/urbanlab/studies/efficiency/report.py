"""The files and the report of `efficiency`."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.files import write_json
from urbanlab.reports.figures.maps import number_map
from urbanlab.reports.figures.ranked import MOST_NAMED
from urbanlab.reports.headers import for_reading
from urbanlab.reports.methods import SIMULATED_DATA
from urbanlab.reports.page import Page
from urbanlab.reports.rounding import Rounding
from urbanlab.reports.table_files import write_tables
from urbanlab.studies.efficiency import figures, wording
from urbanlab.studies.efficiency.methods import efficiency_methods
from urbanlab.studies.efficiency.productivity import turnover
from urbanlab.studies.efficiency.study import Efficiency
from urbanlab.studies.geography.report import add_geography
from urbanlab.tables.indicators.places import names_of
from urbanlab.tables.periods import in_year, latest

_TO_ONE = Rounding([1])


def write_efficiency(result: Efficiency, folder: Path, notice: str | None) -> list[str]:
    """Write the tables and the page. Returns the findings. `notice` says that the data is simulated."""
    tables = {
        "efficiency": result.scores,
        "targets": result.targets,
        "influence": result.influence,
        "malmquist": result.malmquist,
        "malmquist_by_period": result.by_period,
        "malmquist_by_place": result.by_place,
        "like_for_like": result.like_for_like,
        "paths": result.paths,
    }
    tables |= result.spatial.tables
    write_tables(tables, folder / "efficiency.xlsx", notice)
    write_json(result.metrics | {"notice": notice}, folder / "metrics.json")

    growth = wording.growth(result)
    lead, *findings = filter(None, [wording.improvers(result), *growth, wording.scores(result)])
    page = Page(wording.question(result), lead, notice, ["efficiency", "geography"])
    _scores(page, result)
    if growth:
        _change(page, result)
    _targets(page, result)
    mapped = result.spatial.places.assign(efficiency=_TO_ONE(result.spatial.places["efficiency"]))
    findings += [*_influence(page, result), *add_geography(page, replace(result.spatial, places=mapped))]
    page.heading("Notes on the data")
    page.notes(note for note in result.notes if not any(note in finding for finding in findings))
    page.findings(findings)
    page.methods([SIMULATED_DATA if notice else None, *efficiency_methods(result)])
    page.save(folder / "report.html", tables | {"efficiency": _rounded(result.scores)})
    return [lead, *findings]


def _rounded(scores: pd.DataFrame) -> pd.DataFrame:
    """Only a place on the frontier, or of the best size, shows a score of 1."""
    columns = ("efficiency", "constant_returns", "variable_returns")
    scale = scores["scale_efficiency"].mask(scores["returns_to_scale"] == "constant", 1)
    return scores.assign(**{name: _TO_ONE(scores[name]) for name in columns}, scale_efficiency=_TO_ONE(scale))


def _scores(page: Page, result: Efficiency) -> None:
    scores = latest(result.scores).sort_values(["rank", "id"], na_position="first")
    page.heading(f"Efficiency{in_year(scores)}")
    page.text(wording.method(result))
    page.text(wording.returns(result))
    caption = f"The first {MOST_NAMED} places." if len(scores) > MOST_NAMED else "Each place's efficiency."
    page.figure(figures.ranking(scores, result.returns), "efficiency", caption)
    first = scores.filter(["id", "name", "rank", "efficiency", "corrected", "lower", "upper"]).columns
    shown = _rounded(scores)[[*first, *scores.columns.drop(first)]].drop(columns=f"{result.returns}_returns")
    page.table(for_reading(shown), "Each peer's weight in the mix is in brackets.", "efficiency")


def _change(page: Page, result: Efficiency) -> None:
    assert result.by_place is not None
    assert result.by_period is not None
    assert result.paths is not None
    by_place, by_period = result.by_place, result.by_period
    page.heading("Productivity change")
    page.text(
        f"Productivity change is measured by the {wording.index_name(result)} index. Above 1 is progress."
    )
    caption = "Productivity since each place's first period, which counts as 1."
    page.figure(figures.paths(result.paths, by_period), "paths", caption)
    page.table(_means(by_period), "Geometric means over places.", "malmquist_by_period")
    if result.like_for_like is not None and (finding := turnover(by_period, result.like_for_like)):
        page.text(*finding)
        caption = "Like for like: the same means, on the frontiers of the places that are in both periods."
        page.table(_means(result.like_for_like), caption, "like_for_like")
    caption = (
        "Catching up against the shift of the frontier. Productivity rose in the places above the curve."
    )
    page.figure(figures.change_in_parts(by_place), "malmquist", caption)
    rate, unit = ("yearly", "year") if "yearly" in by_place else ("malmquist", "period")
    shown = by_place.sort_values(rate, ascending=False).rename(columns={"count": "steps"})
    shown.insert(
        shown.columns.get_loc("malmquist"), f"change_a_{unit}", (shown[rate] - 1).map("{:+.1%}".format)
    )
    caption = "Geometric means over a place's steps from one period to the next, most improved first."
    page.table(for_reading(shown.drop(columns="yearly", errors="ignore")), caption, "malmquist_by_place")
    if boundaries := result.spatial.boundaries:
        growth = by_place.set_index("id")[rate] - 1
        figure = number_map(boundaries, growth, f"change a {unit}", diverging=True, percent=True)
        page.map(
            figure, "map_productivity", "Mean change of productivity, in natural breaks either side of 0."
        )


def _means(by_period: pd.DataFrame) -> pd.DataFrame:
    if "yearly" in by_period and (by_period["to"] - by_period["from"]).eq(1).all():
        by_period = by_period.drop(columns="yearly")
    return for_reading(by_period.astype({"from": "str", "to": "str"}).rename(columns={"count": "places"}))


def _targets(page: Page, result: Efficiency) -> None:
    targets = latest(result.targets)
    page.heading(f"What would have to change{in_year(targets)}")
    page.text("A place's target is what the mix of its peers achieves. Amounts are in the table's own units.")
    totals = (
        targets.groupby(["column", "role"], sort=False)[["value", "target", "change"]].sum().reset_index()
    )
    share = totals["change"] / totals["value"]
    page.table(
        for_reading(
            totals.assign(relative_change=share.map("{:+.1%}".format).where(share.notna())).rename(
                columns={"value": "actual"}
            )
        ),
        "All places together.",
        "targets_in_all",
    )
    columns = result.system.names
    changes = targets["change"].to_numpy().reshape(-1, len(columns))
    wide = targets.filter(["id", "name"])[:: len(columns)].assign(
        **{f"Change in {name}": change for name, change in zip(columns, changes.T, strict=True)}
    )
    order = np.argsort(latest(result.scores)["efficiency"].to_numpy(), kind="stable")
    page.table(
        for_reading(wide.iloc[order], as_typed=list(wide.filter(like="Change in "))),
        "What each place would have to cut or add, least efficient first. The slacks are in targets.csv.",
        "targets_by_place",
    )


def _influence(page: Page, result: Efficiency) -> list[str]:
    table = latest(result.influence)
    if table.empty:
        return []
    finding = (
        f"{names_of(table).iloc[0]} sets the bar most{in_year(table)}: without it, the "
        f"other scores would rise by {table['mean_rise'].iloc[0]:.3f} on average."
    )
    page.heading("Who sets the bar")
    page.text(f"{finding} Check these places' figures first: one misprint there changes many scores.")
    page.table(
        for_reading(table.round(3)),
        "The rise in the other scores when that one place is left out.",
        "influence",
    )
    return [finding]
