"""The files and the report of `grade`."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from urbanlab.core.files import write_json
from urbanlab.core.wording import joined, percent
from urbanlab.reports.figures.maps import category_map
from urbanlab.reports.figures.ranked import MOST_NAMED
from urbanlab.reports.headers import for_reading, header
from urbanlab.reports.methods import SIMULATED_DATA
from urbanlab.reports.page import Page
from urbanlab.reports.rounding import Rounding
from urbanlab.reports.table_files import write_tables
from urbanlab.studies.geography.report import add_geography
from urbanlab.studies.grade.report import figures, findings
from urbanlab.studies.grade.report.checks import add_screening, add_stability, add_standards
from urbanlab.studies.grade.report.diagnosis import add_coordination, add_obstacles, add_weakest
from urbanlab.studies.grade.report.methods import grade_methods
from urbanlab.studies.grade.study import Grading
from urbanlab.studies.scaled_methods import WEIGHTS_CAPTION
from urbanlab.tables.periods import in_year, latest

TABLES = ("scores", "weights", "weakest", "obstacles", "coordination", "sensitivity", "paths", "standards")
LISTS = ("filled", "outliers", "left_out")
METHODS = {
    "weighted_sum": "the weighted mean of the indicators, each scaled from 0 for the worst to 1 for the best",
    "topsis": "that of TOPSIS, on indicators scaled from 0 for the worst to 1 for the best",
    "set_pairs": "that of set pair analysis, on indicators scaled from 1 for the worst to 2 for the best",
    "set_pair_ratios": "that of set pair analysis, on ratios of the raw values",
}


def write_grading(result: Grading, folder: Path, notice: str | None = None) -> list[str]:
    """Returns the findings, a sentence each. `notice` says that the data is simulated."""
    screening, stability = result.screening, result.stability
    tables = {name: getattr(result, name) for name in TABLES} | result.spatial.tables
    tables |= {name: table for name in LISTS if len(table := getattr(result, name))}
    if screening:
        tables |= {"impacts": screening.impacts, "screening": screening.sizes, "screened": screening.summary}
    if stability:
        tables |= {"simulated_stability": stability.sets, "simulated_mixed_grades": stability.mixed}
    write_tables(tables, folder / "grade.xlsx", notice)
    write_json(result.metrics | {"notice": notice}, folder / "metrics.json")

    rounding, scores = Rounding(result.cuts), latest(result.scores).sort_values(["rank", "id"])
    lead = findings.leaders(scores, rounding)
    page = Page("Which places score best, and what holds them back?", lead, notice, ["indices", "geography"])
    _ranking(page, result, scores, rounding)
    found = [findings.grade_counts(scores), _sensitivity(page, result, scores)]
    _map_of_grades(page, result, scores)
    mapped = result.spatial.places.assign(closeness=rounding(result.spatial.places["closeness"]))
    spatial = add_geography(page, replace(result.spatial, places=mapped))
    if result.paths is not None:
        tables["paths"] = paths = _rounded_paths(result.paths, rounding)
        found.insert(0, findings.gains(result.paths))
        _paths(page, result.scores, paths)
    _weights(page, result)
    add_weakest(page, result, scores)
    found += [add_obstacles(page, result), *spatial]
    if result.coordination is not None:
        found.append(add_coordination(page, latest(result.coordination)))
    if result.standards is not None:
        found.append(add_standards(page, result.standards))
    if stability:
        found.append(add_stability(page, stability))
    if screening:
        found.append(add_screening(page, screening, result.options.screen_by))
    _notes(page, result)
    found = [*findings.doubts(scores, result.outliers), *found]
    page.findings(found)
    page.methods([SIMULATED_DATA if notice else None, *grade_methods(result)])
    tables["scores"] = _rounded(result.scores, rounding)
    page.save(folder / "report.html", tables)
    return [lead, *found]


def _rounded(scores: pd.DataFrame, rounding: Rounding) -> pd.DataFrame:
    return scores.assign(closeness=rounding.column(scores["closeness"]))


def _rounded_paths(paths: pd.DataFrame, rounding: Rounding) -> pd.DataFrame:
    periods = paths.columns.drop(["id", "name", "region", "change"], errors="ignore")
    return paths.assign(**{period: rounding.column(paths[period]) for period in periods})


def _ranking(page: Page, result: Grading, scores: pd.DataFrame, rounding: Rounding) -> None:
    options, groups = result.options, list(result.system.groups)
    squeezed = " Long tails are squeezed first, so that a few extreme values set no scale."
    fifths = "" if options.cuts else " Each grade holds about a fifth of the scores"
    fifths += ("" if result.paths is None else " of all years") + "." if fifths else ""
    starts = joined(f"{cut} for grade {grade}" for grade, cut in enumerate(rounding.cuts, 1))
    page.heading(f"Ranking{in_year(scores)}")
    page.text(
        f"The score, called closeness, is {METHODS[options.method]}."
        f"{squeezed * (options.outliers == 'squeeze')} It takes at least {starts}.{fifths}"
    )
    named = min(len(scores), MOST_NAMED)
    caption = f"The first {named} places" if named < len(scores) else "Each place"
    page.figure(
        figures.ranking(scores, groups),
        "ranking",
        f"{caption}: the score, the range of the rank, and each group's score.",
    )
    filled = " Weight filled in is the share of a score that rests on filled-in values." * (
        "filled_weight" in scores
    )
    shown = _rounded(scores, rounding).drop(columns=["topsis", "topsis_rank"]).round(dict.fromkeys(groups, 0))
    page.table(
        for_reading(shown.astype(dict.fromkeys(groups, int)), groups),
        f"The best and worst rank are those under other weights.{filled} The groups of indicators score "
        "from 0 to 100.",
        "scores",
    )


def _sensitivity(page: Page, result: Grading, scores: pd.DataFrame) -> str:
    options, finding = result.options, findings.firmness(scores, result.sensitivity)
    more = (
        " The draws also take each choice below in turn, and draw the filled-in values anew. "
        "The interval holds the place's rank under each choice as well."
    )
    page.heading("How firm are the ranks?")
    page.text(
        f"{finding} A rank's interval holds {options.rank_level:.0%} of its ranks in {options.rank_draws:,} "
        f"draws, in which each weight moves by up to {options.weight_spread:.0%} and each indicator is "
        f"dropped with a chance of {options.drop_chance:.0%}.{more * (options.rank_doubt == 'all')}"
    )
    page.figure(figures.cross_check(scores), "cross_check", "Each place's interval, and its rank by TOPSIS.")
    choices = result.sensitivity
    shown = choices.assign(
        method=choices["method"].map(header),
        weighting=choices["weighting"].map(header),
        same_grade=choices["same_grade"].map(lambda share: percent(share, 0)),
    )
    page.table(
        for_reading(shown),
        f"Each score, under each weighting ({', '.join(shown['weighting'].unique())}), is set against the "
        "first row, which is this report's.",
        "sensitivity",
    )
    return finding


def _notes(page: Page, result: Grading) -> None:
    page.heading("Places that are not ranked")
    page.table(for_reading(result.left_out.rename(columns={"time": "period"})), name="left_out")
    page.heading("Values to check")
    wild = for_reading(result.outliers.rename(columns={"time": "period"}))
    page.table(wild, "These lie far from the rest of their column, and may be misprints.", "outliers")
    page.heading("Notes on the data")
    page.notes(result.notes)


def _map_of_grades(page: Page, result: Grading, scores: pd.DataFrame) -> None:
    if boundaries := result.spatial.boundaries:
        # From the worst grade up, so that the colours run as they do on the map of closeness.
        order = range(len(result.cuts) + 1, 0, -1)
        figure = category_map(boundaries, scores.set_index("id")["grade"], "grade", order, ordered=True)
        page.heading("Grades on the map")
        page.map(figure, "map_grade", f"Grades{in_year(scores)}. Grade 1 is the best.")


def _paths(page: Page, scores: pd.DataFrame, paths: pd.DataFrame) -> None:
    page.heading("Change over time")
    page.text("Scores can be compared between years, since all years share one scale and one set of weights.")
    change = paths.set_index("id")["change"].dropna()
    page.figure(
        figures.paths(scores, change), "paths", "The three places that gained most, and the three least."
    )
    columns = list(dict.fromkeys([*paths.filter(["id", "name", "region", "change"]), *paths]))
    page.table(
        for_reading(paths[columns].sort_values("change", ascending=False)),
        "Closeness in each period, and its change from a place's first period to its last.",
        "paths",
    )


def _weights(page: Page, result: Grading) -> None:
    page.heading("Weights")
    figure = figures.by_indicator(result.weights, "weight", list(result.system.groups))
    page.figure(figure, "weights", "The largest weights. All add up to 1.")
    page.table(
        for_reading(result.weights.sort_values("weight", ascending=False, kind="stable")),
        WEIGHTS_CAPTION,
        "weights",
    )
