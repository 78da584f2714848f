"""The files and the report of `grade`."""

from pathlib import Path

import pandas as pd

from urbanlab.core.files import write_json
from urbanlab.core.wording import listing
from urbanlab.reports.figures.maps import category_map
from urbanlab.reports.figures.ranked import MOST_NAMED
from urbanlab.reports.headers import for_reading
from urbanlab.reports.page import Page
from urbanlab.reports.table_files import write_tables
from urbanlab.studies.geography.report import add_geography
from urbanlab.studies.grade.report import figures
from urbanlab.studies.grade.report.checks import add_screening, add_stability, add_standards
from urbanlab.studies.grade.report.diagnosis import add_coordination, add_obstacles, add_weakest
from urbanlab.studies.grade.study import Grading
from urbanlab.tables.indicators.places import names_of
from urbanlab.tables.periods import in_year, latest

TABLES = ("scores", "weights", "weakest", "obstacles", "coordination", "sensitivity", "paths", "standards")
LISTS = ("filled", "outliers", "left_out")
METHODS = {
    "weighted_sum": "the weighted mean of the indicators, each scaled from 0 for the worst to 1 for the best",
    "topsis": "that of TOPSIS, on indicators scaled from 0 for the worst to 1 for the best",
    "set_pairs": "that of set pair analysis, on indicators scaled from 1 for the worst to 2 for the best",
    "set_pair_ratios": "that of set pair analysis, on ratios of the raw values",
}
CONSTANT_PRICES = "Across years, money must be in constant prices, or inflation counts as progress."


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

    scores = latest(result.scores).sort_values(["rank", "id"])
    counts = scores["grade"].value_counts().sort_index()
    first = listing(names_of(scores)[scores["rank"] == 1])
    lead = (
        f"Of {len(scores):,} places{in_year(scores)}, rank 1 goes to {first}, "
        f"with a closeness of {scores['closeness'].iloc[0]:.3f}. "
        f"Grades: {', '.join(f'{count:,} in grade {k}' for k, count in counts.items())}."
    )
    lead += f" {CONSTANT_PRICES}" if result.paths is not None else ""
    page = Page("Scores, ranks and grades", lead, notice)
    _ranking(page, result, scores)
    findings = [lead, _sensitivity(page, result, scores)]
    _map_of_grades(page, result, scores)
    findings += add_geography(page, result.spatial)
    if result.paths is not None:
        _paths(page, result.scores, result.paths)
    _weights(page, result)
    add_weakest(page, result, scores)
    findings.append(add_obstacles(page, result))
    if result.coordination is not None:
        findings.append(add_coordination(page, latest(result.coordination)))
    if result.standards is not None:
        findings.append(add_standards(page, result.standards))
    if stability:
        findings.append(add_stability(page, stability))
    if screening:
        findings.append(add_screening(page, screening, result.options.screen_by))
    page.heading("Notes")
    page.notes(result.notes)
    page.save(folder / "report.html", tables)
    return findings


def _ranking(page: Page, result: Grading, scores: pd.DataFrame) -> None:
    options, groups = result.options, list(result.system.groups)
    squeezed = " Long tails are squeezed first, so that a few extreme values set no scale."
    fifths = "" if options.cuts else ", so that each holds a fifth of the scores"
    years = " of all years" if fifths and result.paths is not None else ""
    page.heading(f"Ranking{in_year(scores)}")
    page.text(
        f"Closeness is {METHODS[options.method]}.{squeezed * (options.outliers == 'squeeze')} Grade 1 is the "
        f"best, and the grades are cut at {', '.join(f'{cut:.3f}' for cut in result.cuts)}{fifths}{years}."
    )
    page.figure(
        figures.ranking(scores, groups), "ranking", f"The first {min(len(scores), MOST_NAMED)} places."
    )
    filled = " Filled weight: the share that rests on filled-in values." if "filled_weight" in scores else ""
    shown = scores.drop(columns=["topsis", "topsis_rank"]).round(dict.fromkeys(groups, 0))
    shown = shown.astype(dict.fromkeys(groups, int))
    page.table(for_reading(shown, groups), f"Groups score from 0 to 100.{filled} Every row is in scores.csv.")
    if len(result.left_out):
        page.table(for_reading(result.left_out.rename(columns={"time": "period"})), "Not ranked.")
    if len(result.outliers):
        wild = for_reading(result.outliers.rename(columns={"time": "period"}))
        page.table(wild, "Far from the rest of their column: check these values for misprints.")


def _sensitivity(page: Page, result: Grading, scores: pd.DataFrame) -> str:
    options, others = result.options, result.sensitivity.iloc[1:]
    finding = (
        f"The ranking's correlation with those of {len(others)} other choices of score and weights is "
        f"{others['rank_correlation'].min():.3f} to {others['rank_correlation'].max():.3f}."
    )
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
    page.table(for_reading(result.sensitivity), "Against the first row, which is the choice of this report.")
    return finding


def _map_of_grades(page: Page, result: Grading, scores: pd.DataFrame) -> None:
    if boundaries := result.spatial.boundaries:
        # From the worst grade up, so that the colours run as they do on the map of closeness.
        order = range(len(result.cuts) + 1, 0, -1)
        figure = category_map(boundaries, scores.set_index("id")["grade"], "grade", order, ordered=True)
        page.heading("Grades")
        page.map(figure, "map_grade", f"Grades{in_year(scores)}. Grade 1 is the best.")


def _paths(page: Page, scores: pd.DataFrame, paths: pd.DataFrame) -> None:
    page.heading("Paths")
    page.text("All years share one best value, one worst value and one weight for each indicator.")
    change = paths.set_index("id")["change"].dropna()
    page.figure(
        figures.paths(scores, change), "paths", "The three places that gained most, and the three least."
    )
    columns = list(dict.fromkeys([*paths.filter(["id", "name", "region", "change"]), *paths]))
    page.table(
        for_reading(paths[columns].sort_values("change", ascending=False)), "Closeness, and its change."
    )


def _weights(page: Page, result: Grading) -> None:
    page.heading("Weights")
    figure = figures.by_indicator(result.weights, "weight", list(result.system.groups))
    page.figure(figure, "weights", "The largest weights. All add up to 1.")
    page.table(for_reading(result.weights))
