"""The files and the report of `efficiency`."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from urbanlab.core.files import write_json
from urbanlab.reports.figures.maps import number_map
from urbanlab.reports.figures.ranked import MOST_NAMED, for_reading
from urbanlab.reports.page import Page
from urbanlab.reports.table_files import write_tables
from urbanlab.studies.efficiency import figures
from urbanlab.studies.efficiency.study import Efficiency
from urbanlab.tables.periods import in_year, latest

if TYPE_CHECKING:
    from urbanlab.geo.boundaries import Boundaries


def write_efficiency(
    result: Efficiency, folder: Path, boundaries: "Boundaries | None" = None, notice: str | None = None
) -> list[str]:
    """Returns the findings, a sentence each. `notice` says that the data is simulated."""
    tables = {
        "efficiency": result.scores,
        "malmquist": result.malmquist,
        "malmquist_by_period": result.by_period,
        "malmquist_by_place": result.by_place,
    }
    tables |= {"unmatched": boundaries.unmatched} if boundaries else {}
    write_tables(tables, folder / "efficiency.xlsx", notice)
    write_json(result.metrics | {"notice": notice}, folder / "metrics.json")

    scores, leading = latest(result.scores).sort_values(["rank", "id"]), f"{result.returns}_returns"
    constant, variable = scores["constant_returns"], scores["variable_returns"]
    lead = (
        f"Of {len(scores):,} places{in_year(scores)}, the frontier holds {constant.eq(1).sum():,} under "
        f"constant returns to scale, and {variable.eq(1).sum():,} under variable returns. The mean scores "
        f"are {constant.mean():.3f} and {variable.mean():.3f}."
    )
    page, findings = Page("Efficiency", lead, notice), [lead]
    inputs, outputs = (
        ", ".join(np.array(result.system.names)[mask]) for mask in result.system.groups.values()
    )
    meaning = {"input": "could do with 80% of its inputs", "output": "makes 80% of the outputs that it could"}
    page.heading(f"Scores{in_year(scores)}")
    page.text(
        f"Inputs: {inputs}. Outputs: {outputs}. A place that scores 0.8 {meaning[result.orientation]}, "
        f"judged by a mix of its peers. Ranks and peers are under {result.returns} returns."
    )
    page.figure(
        figures.ranking(scores, result.returns),
        "efficiency",
        f"The first {min(len(scores), MOST_NAMED)} places.",
    )
    page.table(for_reading(scores), "Each peer's weight is in brackets. Every row is in efficiency.csv.")
    if boundaries:
        figure = number_map(boundaries, scores.set_index("id")[leading], "efficiency")
        page.figure(
            figure,
            "map_efficiency",
            f"Efficiency under {result.returns} returns{in_year(scores)}. Grey: no data.",
        )
    if result.by_place is not None and len(result.by_place):
        findings.append(_change(page, result.by_place, result.by_period))
    if notes := [*result.notes, *(boundaries.notes if boundaries else ())]:
        page.heading("Notes")
        page.notes(notes)
    page.save(folder / "report.html")
    return findings


def _change(page: Page, by_place: pd.DataFrame, by_period: pd.DataFrame) -> str:
    mean = np.exp(np.average(np.log(by_period["malmquist"]), weights=by_period["count"]))
    span = f"{by_period['from'].iloc[0]} to {by_period['to'].iloc[-1]}"
    each = " from one period to the next" if len(by_period) > 1 else ""
    finding = (
        f"From {span}, productivity changes by {mean - 1:+.1%} on average{each}. "
        f"It rises in {by_place['malmquist'].round(9).gt(1).sum():,} of {len(by_place):,} places."
    )
    page.heading("Productivity change")
    page.text(
        f"{finding} The Malmquist index is the product of efficiency change, which is catching up with the "
        "frontier, and technical change, which is the frontier's own shift. Above 1 is progress."
    )
    page.table(for_reading(by_period.astype({"from": "str", "to": "str"})), "Geometric means over places.")
    page.figure(
        figures.change_in_parts(by_place), "malmquist", "Productivity rises in the places above the curve."
    )
    page.table(
        for_reading(by_place.sort_values("malmquist", ascending=False)), "Geometric means over periods."
    )
    return finding
