"""A leaderboard and its paired differences, as sentences, a page, CSV and LaTeX."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from urbanlab.methods.evaluation.scores import label
from urbanlab.reports.figures.style import new_figure, shortened
from urbanlab.reports.page import Page
from urbanlab.tables.writing import cell_text, write_csv, write_latex


@dataclass(frozen=True)
class Comparison:
    data: str
    score: str
    places: int
    leaderboard: pd.DataFrame
    """Best first."""
    differences: pd.DataFrame | None
    notes: list[str]
    notice: str | None

    @property
    def verdict(self) -> list[str]:
        best = self.leaderboard.iloc[0]
        lines = [f"{best['model']} has the best mean: {label(self.score)} {best['mean']:.3f}."]
        if self.differences is None:
            return [f"There is only {best['model']}, so nothing is compared."]
        against = self.differences[self.differences["first"] == best["model"]]
        for distinct, words in (
            (True, "It is better than"),
            (False, "On these test rows it cannot be told apart from"),
        ):
            if names := list(against.loc[against["distinct"] == distinct, "second"]):
                lines.append(f"{words} {', '.join(names)}.")
        return lines

    def readable_leaderboard(self) -> pd.DataFrame:
        board = self.leaderboard
        return pd.DataFrame(
            {
                "Model": board["model"],
                "Seeds": board["seeds"],
                label(self.score): board["mean"],
                "95% interval": _spans(board),
                "Training, s": board["train_seconds"],
                "Size, MB": board["size_mb"],
            }
        )

    def readable_differences(self) -> pd.DataFrame:
        pairs = self.differences
        assert pairs is not None
        return pd.DataFrame(
            {
                "Model": pairs["first"],
                "Against": pairs["second"],
                "Difference": pairs["difference"],
                "95% interval": _spans(pairs),
                "Verdict": pairs["distinct"].map({True: "better", False: "cannot be told apart"}),
            }
        )


def add_comparison(page: Page, comparison: Comparison, folder: Path) -> None:
    """Add it to the page, and write its tables in the folder."""
    page.heading("Leaderboard")
    page.table(
        comparison.readable_leaderboard(),
        f"Intervals allow for the sample of {comparison.places:,} test places or blocks, and for the seeds.",
    )
    page.figure(
        _intervals(comparison), "leaderboard", "Overlap proves nothing here: see the paired differences."
    )
    tables = {"leaderboard": (comparison.leaderboard, comparison.readable_leaderboard())}
    if comparison.differences is not None:
        page.heading("Paired differences")
        page.table(
            comparison.readable_differences(),
            "On the same test rows. The intervals hold for all pairs together.",
        )
        tables["differences"] = comparison.differences, comparison.readable_differences()
    page.notes(comparison.notes)
    for name, (exact, readable) in tables.items():
        notice = {"note": comparison.notice} if comparison.notice else {}
        write_csv(exact.assign(score=comparison.score, **notice), folder / f"{name}.csv")
        write_latex(readable, folder / f"{name}.tex", comparison.notice)


def write_comparison(comparison: Comparison, folder: Path) -> None:
    page = Page(f"Models on {comparison.data}", " ".join(comparison.verdict), comparison.notice)
    add_comparison(page, comparison, folder)
    page.save(folder / "report.html")


def _spans(frame: pd.DataFrame) -> list[str]:
    return [
        f"{cell_text(low)} to {cell_text(high)}"
        for low, high in zip(frame["low"], frame["high"], strict=True)
    ]


def _intervals(comparison: Comparison) -> Figure:
    board = comparison.leaderboard.iloc[::-1]
    figure = new_figure(7, 1 + 0.28 * len(board))
    axes, lines = figure.subplots(), range(len(board))
    axes.hlines(lines, board["low"], board["high"])
    axes.plot(board["mean"], lines, "o")
    axes.set_yticks(lines, shortened(list(board["model"]), 44))
    axes.set(xlabel=label(comparison.score), ylim=(-0.6, len(board) - 0.4))
    return figure
