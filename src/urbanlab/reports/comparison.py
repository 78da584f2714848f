"""A leaderboard and its paired differences, as sentences, a page, CSV and LaTeX."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pandas as pd
from matplotlib.figure import Figure

from urbanlab.core.wording import listing
from urbanlab.methods.evaluation.scores import in_a_sentence, label, lower_is_better
from urbanlab.reports.figures.style import new_figure, shortened
from urbanlab.reports.page import Page
from urbanlab.reports.paper.fitting import columns_of
from urbanlab.reports.paper.latex import write_latex
from urbanlab.tables.writing import cell_text, write_csv

Order = Literal["test", "val", "none"]

_MOST_DRAWN = 40
NO_VALIDATION = (
    "No winner is named: choosing among a model's settings needs scores on validation rows, and these runs "
    "have none. Train them with split.val=0.15."
)


@dataclass(frozen=True)
class Comparison:
    """The result of `compare`.

    Attributes
    ----------
    leaderboard
        A row for each entry: its test score (`mean`, `low`, `high`) and its validation score (`val`).
    order
        What the leaderboard is ranked by: models by `test`, one model's settings by `val`, and by `none`
        where settings differ and there are no validation rows.
    settings
        The validation score of each setting of the models that have several, and which was `chosen`.
    differences
        The `first` entry's test score minus the `second`'s, its interval, and whether they are `distinct`.
    methods
        The sentences of its methods paragraph.
    """

    data: str
    score: str
    places: int
    leaderboard: pd.DataFrame
    order: Order
    settings: pd.DataFrame
    differences: pd.DataFrame | None
    notes: list[str]
    notice: str | None
    target: str
    methods: list[str]

    @property
    def question(self) -> str:
        models = "settings predict" if self.order == "val" else "model predicts"
        return f"Which {models} {self.target} best in {self.data}?"

    @property
    def verdict(self) -> list[str]:
        best = self.leaderboard.iloc[0]
        if self.differences is None:
            return [f"There is only {best['model']}, so nothing is compared."]
        if self.order == "none":
            return [NO_VALIDATION]
        if self.order == "val":
            lines = [chosen_sentence(best["model"], self.score, best["val"], best["mean"])]
        else:
            chosen = " Each model's settings were chosen on validation rows." * bool(len(self.settings))
            score = f"its {in_a_sentence(self.score)} is {cell_text(best['mean'])} on the test rows"
            lines = [f"{best['model']} comes first: {score}.{chosen}"]
        if self.differences["low"].isna().all():
            return [*lines, f"{label(self.score)} has no interval here, so no difference is tested."]
        against = self.readable_differences().head(len(self.leaderboard) - 1)
        for verdict, words in (
            ("better", "Beyond what chance would explain, it is better than"),
            ("worse", "On these test rows, which must not be used to choose, it is worse than"),
            ("cannot be told apart", "On these test rows it cannot be told apart from"),
        ):
            if names := list(against.loc[against["Verdict"] == verdict, "Against"]):
                lines.append(f"{words} {listing(names)}.")
        return lines

    def readable_leaderboard(self) -> pd.DataFrame:
        board, name = self.leaderboard, label(self.score)
        scores = (
            {f"{name} (validation)": "val", f"{name} (test)": "mean"}
            if len(self.settings)
            else {name: "mean"}
        )
        return pd.DataFrame(
            {
                "Model": board["model"],
                "Seeds": board["seeds"],
                **{heading: board[column] for heading, column in scores.items()},
                "95% interval": _spans(board),
                "Training time (s)": board["train_seconds"],
                "Size (MB)": board["size_mb"],
            }
        )

    def readable_settings(self) -> pd.DataFrame:
        settings = self.settings.assign(chosen=self.settings["chosen"].map({True: "yes", False: ""}))
        return settings.set_axis(["Model", "Seeds", f"{label(self.score)} (validation)", "Chosen"], axis=1)

    def readable_differences(self) -> pd.DataFrame:
        pairs = self.differences
        assert pairs is not None
        verdicts = ((pairs["difference"] < 0) == lower_is_better(self.score)).map(
            {True: "better", False: "worse"}
        )
        return pd.DataFrame(
            {
                "Model": pairs["first"],
                "Against": pairs["second"],
                "Difference": pairs["difference"],
                "95% interval": _spans(pairs),
                "Verdict": verdicts.where(pairs["distinct"], "cannot be told apart").mask(
                    pairs["low"].isna(), "not tested"
                ),
            }
        )

    @property
    def pairs_caption(self) -> str:
        pairs = "these pairs" if self.order == "val" else "all pairs"
        return f"on the same test rows, with intervals that hold for {pairs} together"


def chosen_sentence(name: str, score: str, val: float, test: float) -> str:
    tested = "" if pd.isna(test) else f" Its test score is {cell_text(test)}."
    return f"{name} is the best on validation rows: {label(score)} {cell_text(val)}.{tested}"


def add_comparison(page: Page, comparison: Comparison, folder: Path) -> None:
    """Add it to the page, and write its tables in the folder."""
    page.heading("Leaderboard")
    ranked = {"test": "", "val": "Ranked by validation score. ", "none": "Not ranked. "}[comparison.order]
    page.table(
        comparison.readable_leaderboard(),
        f"{ranked}Intervals allow for the seeds, and the sample of {comparison.places:,} places or blocks.",
        "leaderboard",
    )
    overlap = " Two that overlap may still differ, which the next table tests." * (
        comparison.differences is not None
    )
    page.figure(_intervals(comparison), "leaderboard", f"Test scores with their 95% intervals.{overlap}")
    tables = {"leaderboard": (comparison.leaderboard, comparison.readable_leaderboard())}
    if comparison.differences is not None:
        page.heading("Paired differences")
        page.table(
            comparison.readable_differences(), f"Differences {comparison.pairs_caption}.", "differences"
        )
        tables["differences"] = comparison.differences, comparison.readable_differences()
    if len(comparison.settings) and comparison.order != "val":
        page.heading("Settings")
        page.table(
            comparison.readable_settings(), "Only the chosen settings are on the leaderboard.", "settings"
        )
        tables["settings"] = comparison.settings, comparison.readable_settings()
    page.findings(comparison.notes)
    page.methods(comparison.methods)
    for name, (exact, readable) in tables.items():
        notice = {"note": comparison.notice} if comparison.notice else {}
        write_csv(exact.assign(score=comparison.score, **notice), folder / f"{name}.csv")
        write_latex(columns_of(readable), folder / f"{name}.tex", name.capitalize(), comparison.notice)


def write_comparison(comparison: Comparison, folder: Path) -> None:
    page = Page(comparison.question, " ".join(comparison.verdict), comparison.notice)
    add_comparison(page, comparison, folder)
    page.save(folder / "report.html")


def _spans(frame: pd.DataFrame) -> list[str]:
    return [
        "" if pd.isna(low) else f"{cell_text(low)} to {cell_text(high)}"
        for low, high in zip(frame["low"], frame["high"], strict=True)
    ]


def _intervals(comparison: Comparison) -> Figure:
    board = comparison.leaderboard.head(_MOST_DRAWN).iloc[::-1]
    figure = new_figure(7, 1 + 0.28 * len(board))
    axes, lines = figure.subplots(), range(len(board))
    axes.hlines(lines, board["low"], board["high"])
    axes.plot(board["mean"], lines, "o")
    axes.set_yticks(lines, shortened(list(board["model"]), 44))
    axes.set(xlabel=f"{label(comparison.score)} on the test rows", ylim=(-0.6, len(board) - 0.4))
    return figure
