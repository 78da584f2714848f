"""The files and the report of `grade`."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from urbanlab.core.files import write_json
from urbanlab.core.wording import listing
from urbanlab.reports.figures.maps import category_map, number_map
from urbanlab.reports.figures.ranked import MOST_NAMED, for_reading
from urbanlab.reports.page import Page
from urbanlab.reports.table_files import write_tables
from urbanlab.studies.grade import figures
from urbanlab.studies.grade.study import Grading
from urbanlab.tables.indicators.places import names_of
from urbanlab.tables.periods import in_year, latest
from urbanlab.tables.writing import cell_text

if TYPE_CHECKING:
    from urbanlab.geo.boundaries import Boundaries
    from urbanlab.studies.grade.screening import Screening
    from urbanlab.studies.grade.standards import Stability


def write_grading(
    result: Grading, folder: Path, boundaries: "Boundaries | None" = None, notice: str | None = None
) -> list[str]:
    """Returns the findings, a sentence each. `notice` says that the data is simulated."""
    screening, stability = result.screening, result.stability
    tables = {name: getattr(result, name) for name in ("scores", "weights", "weakest", "paths", "standards")}
    if screening:
        tables |= {"impacts": screening.impacts, "screening": screening.sizes, "screened": screening.summary}
    if stability:
        tables |= {"simulated_stability": stability.sets, "simulated_mixed_grades": stability.mixed}
    tables |= {"unmatched": boundaries.unmatched} if boundaries else {}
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
    page = Page("Scores, ranks and grades", lead, notice)
    findings = [lead, _ranking(page, result, scores)]
    if boundaries:
        _maps(page, scores, boundaries, grades=len(result.options.cuts) + 1)
    if result.paths is not None:
        _paths(page, result.scores, result.paths)
    _weights_and_weakest(page, result, scores)
    if result.standards is not None:
        findings.append(_standards(page, result.standards))
    if stability:
        findings.append(_stability(page, stability))
    if screening:
        findings.append(_screening(page, screening, result.options.screen_by))
    if notes := [*result.notes, *(boundaries.notes if boundaries else ())]:
        page.heading("Notes")
        page.notes(notes)
    page.save(folder / "report.html")
    return findings


def _ranking(page: Page, result: Grading, scores: pd.DataFrame) -> str:
    options, groups = result.options, list(result.system.groups)
    agreement = result.metrics["topsis_correlation"]
    finding = f"The ranking's correlation with that of TOPSIS is {agreement:.3f}."
    page.heading(f"Ranking{in_year(scores)}")
    page.text(
        f"Closeness comes from set pair analysis. Grade 1 is the best, and the grades are cut at "
        f"{', '.join(map(str, options.cuts))}. A rank's interval holds {options.rank_level:.0%} of its "
        f"ranks in {options.rank_draws:,} draws, in which each weight moves by up to "
        f"{options.weight_spread:.0%} and each indicator is dropped with a chance of "
        f"{options.drop_chance:.0%}. {finding}"
    )
    page.figure(
        figures.ranking(scores, groups), "ranking", f"The first {min(len(scores), MOST_NAMED)} places."
    )
    filled = " Filled weight: the share that rests on filled-in values." if "filled_weight" in scores else ""
    page.table(
        for_reading(scores, groups), f"Groups score from 0 to 100.{filled} Every row is in scores.csv."
    )
    page.figure(
        figures.cross_check(scores),
        "cross_check",
        "TOPSIS outside the interval: that rank depends on the method, not only on the weights.",
    )
    return finding


def _maps(page: Page, scores: pd.DataFrame, boundaries: "Boundaries", grades: int) -> None:
    by_id = scores.set_index("id")
    page.heading("Maps")
    page.figure(
        number_map(boundaries, by_id["closeness"], "closeness"),
        "map_closeness",
        f"Closeness{in_year(scores)}. Grey: no data.",
    )
    # From the worst grade up, so that the colours run the same way on both maps.
    by_grade = category_map(boundaries, by_id["grade"], "grade", range(grades, 0, -1), ordered=True)
    page.figure(by_grade, "map_grade", f"Grades{in_year(scores)}. Grade 1 is the best.")


def _paths(page: Page, scores: pd.DataFrame, paths: pd.DataFrame) -> None:
    page.heading("Paths")
    page.text("All years share one best value, one worst value and one weight for each indicator.")
    change = paths.set_index("id")["change"].dropna()
    page.figure(
        figures.paths(scores, change), "paths", "The three places that gained most, and the three least."
    )
    page.table(for_reading(paths.sort_values("change", ascending=False)), "Closeness, and its change.")


def _weights_and_weakest(page: Page, result: Grading, scores: pd.DataFrame) -> None:
    page.heading("Weights")
    page.figure(
        figures.weights(result.weights, list(result.system.groups)),
        "weights",
        "The largest weights. All add up to 1.",
    )
    page.table(for_reading(result.weights))
    page.heading(f"Weakest indicators{in_year(scores)}")
    weakest = latest(result.weakest)
    texts = weakest["indicator"] + ": " + weakest["value"].map(cell_text)
    texts += " (" + weakest["standing"].map("{:.0%}".format).astype("str") + ")"
    joined = texts.groupby(weakest["id"]).agg("; ".join)
    page.table(
        for_reading(scores.filter(["id", "name", "rank"]).assign(weakest=scores["id"].map(joined))),
        "Each value, and in brackets the share of places that do worse on it.",
    )


def _standards(page: Page, standards: pd.DataFrame) -> str:
    shown = latest(standards).sort_values(["pnn_grade", "set_pair_grade", "worst_grade", "id"])
    pnn = shown["pnn_grade"]
    finding = (
        f"Against the standards, the three rules disagree on {shown['disagree'].sum():,} of {len(shown):,} "
        f"places{in_year(shown)}. The PNN agrees with set pairs on "
        f"{pnn.eq(shown['set_pair_grade']).mean():.0%}, and with the worst indicator on "
        f"{pnn.eq(shown['worst_grade']).mean():.0%}."
    )
    page.heading("Grades against the standards")
    page.text(
        f"{finding} The PNN counts all indicators alike, and set pairs go by the weights. Both let good "
        "indicators make up for bad ones. These grades are the standards' own classes, not those of "
        "closeness, and the last grade lies beyond the last limit."
    )
    page.table(
        for_reading(shown.round(3).drop(columns="region", errors="ignore")),
        "p is the PNN's probability, among simulated places that lie wholly inside one grade.",
    )
    return finding


def _stability(page: Page, stability: "Stability") -> str:
    errors, draws = stability.sets["errors"], stability.sets["draws"].sum()
    finding = (
        f"On simulated draws within one grade, the PNN fails {errors.gt(0).sum():,} of {len(errors):,} sets "
        f"({errors.gt(0).mean():.2%}) and {errors.sum():,} of {draws:,} draws "
        f"({1e6 * errors.sum() / draws:,.2f} in a million)."
    )
    page.heading("Stability of the PNN")
    page.text(
        f"{finding} One wrong draw fails a set. The test is circular: the patterns come from the same bands."
    )
    page.figure(figures.stability(stability.sets), "stability", "Simulated draws within one grade.")
    page.table(
        for_reading(stability.mixed), "The share of simulated draws that mix grades on which two rules agree."
    )
    return finding


def _screening(page: Page, screening: "Screening", order: str) -> str:
    summary = screening.summary.iloc[0]
    kept = int(summary["kept"])
    others = screening.sizes.iloc[kept - 1]
    finding = (
        f"Screening ({figures.ORDERS[order]}) keeps {kept} of {len(screening.impacts)} indicators. Sets "
        f"chosen in the same way rank held-out places with a correlation of "
        f"{summary['rank_correlation']:.3f}, and move them {summary['mean_rank_shift']:.1f} ranks on average."
    )
    page.heading("Screening")
    page.text(
        f"{finding} With exactly {kept} in every fold, this order reaches {others[order]:.3f}, forward "
        f"selection {others['forward']:.3f}, the largest weights {others['weight']:.3f}, and a random choice "
        f"{others['random']:.3f}: screen_by= chooses the order. "
        "Mean impact values (MIV) are as good as the networks behind them. On held-out places, "
        f"the GRNN has an R² of {summary['r2_grnn']:.3f} for closeness, and the BP network "
        f"{summary['r2_bp']:.3f}."
    )
    page.figure(figures.impacts(screening.impacts, order), "impacts", "The indicators in blue are kept.")
    page.figure(
        figures.screening(screening.sizes, kept),
        "screening",
        "How well the first indicators of each order keep the ranking. The upright line marks the kept set.",
    )
    page.table(
        for_reading(screening.impacts),
        "MIV is in closeness. Folds kept: how many of five fits, with places held out, keep it.",
    )
    return finding
