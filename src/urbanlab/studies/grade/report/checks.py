"""The report's sections on standards and on screening. Each returns its finding."""

from typing import TYPE_CHECKING

import pandas as pd

from urbanlab.reports.headers import for_reading
from urbanlab.reports.page import Page
from urbanlab.studies.grade.report import figures
from urbanlab.tables.periods import in_year, latest

if TYPE_CHECKING:
    from urbanlab.studies.grade.screening import Screening
    from urbanlab.studies.grade.standards import Stability


def add_standards(page: Page, standards: pd.DataFrame) -> str:
    shown = latest(standards).sort_values(["pnn_grade", "set_pair_grade", "worst_grade", "id"])
    pnn = shown["pnn_grade"]
    finding = (
        f"Graded against the standards, {len(shown) - shown['disagree'].sum():,} of {len(shown):,} "
        f"places{in_year(shown)} get the same grade by all three rules."
    )
    page.heading("Grades against the standards")
    page.text(
        f"{finding} The PNN agrees with set pairs on {pnn.eq(shown['set_pair_grade']).mean():.0%} of the "
        f"places, and with the worst indicator on {pnn.eq(shown['worst_grade']).mean():.0%}. "
        "The PNN counts all indicators alike, and set pairs go by the weights. Both let good "
        "indicators make up for bad ones. These grades are the standards' own classes, not those of "
        "closeness, and the last grade lies beyond the last limit."
    )
    page.table(
        for_reading(shown.round(3).drop(columns="region", errors="ignore")),
        "The probabilities are the PNN's, among simulated places that lie wholly inside one grade.",
        "standards",
    )
    return finding


def add_stability(page: Page, stability: "Stability") -> str:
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
        for_reading(stability.mixed),
        "The share of simulated draws that mix grades on which two rules agree.",
        "simulated_mixed_grades",
    )
    return finding


def add_screening(page: Page, screening: "Screening", order: str) -> str:
    summary = screening.summary.iloc[0]
    kept = int(summary["kept"])
    others = screening.sizes.iloc[kept - 1]
    count, order_name = len(screening.impacts), figures.ORDERS[order]
    finding = f"Screening keeps all {count} indicators: fewer would not give the same ranking."
    if kept < count:
        finding = (
            f"Screening keeps {kept} of the {count} indicators. With so few, places that had no say in the "
            f"choice move by {summary['mean_rank_shift']:.1f} ranks on average."
        )
    page.heading("Would fewer indicators do?")
    page.text(
        f"{finding} They were chosen by {order_name}, and sets chosen in that way have a rank correlation of "
        f"{summary['rank_correlation']:.3f} with the full ranking. With exactly {kept} in every fold, "
        f"forward selection reaches {others['forward']:.3f}, the BP network's MIV {others['miv_bp']:.3f}, "
        f"the GRNN's {others['miv_grnn']:.3f}, and a random choice {others['random']:.3f}. screen_by= sets "
        "the order. Mean impact values (MIV) are as good as the networks behind them. On held-out places, "
        f"the GRNN accounts for {max(summary['r2_grnn'], 0):.1%} of the variation in closeness, and the BP "
        f"network for {max(summary['r2_bp'], 0):.1%}."
    )
    page.figure(figures.impacts(screening.impacts, order), "impacts", "The indicators in blue are kept.")
    page.figure(
        figures.screening(screening.sizes, kept),
        "screening",
        "How well the first indicators of each order keep the ranking. The upright line marks the kept set.",
    )
    page.table(
        for_reading(screening.impacts),
        "MIV is in units of closeness. The last column counts how many of five fits, each without a fifth "
        "of the places, keep the indicator.",
        "impacts",
    )
    return finding
