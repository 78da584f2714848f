"""Whether generated rows helped, in words."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from urbanlab.core.wording import joined
from urbanlab.methods.evaluation.scores import label, lower_is_better
from urbanlab.studies.augment.gains import METHODS
from urbanlab.tables.writing import cell_text

# A change worth knowing of: two points of a score, or 2% of an error.
_WORTH = 0.02
# No difference on n rows still allows one on 3 / n of all rows.
_RULE_OF_THREE = 3
_PLAIN = ("longer", "class_weights", "smote")

Outcome = Literal["helped", "harmed", "no_difference", "too_small", "no_rows"]
_OPENINGS = {
    "helped": "Augmentation helped",
    "harmed": "Augmentation did not help, and did harm",
    "no_difference": "Augmentation did not help measurably",
    "too_small": "The test is too small to tell whether augmentation helps",
}


def in_words(name: str) -> str:
    """The name of a score or a method, inside a sentence."""
    text = METHODS.get(name) or label(name)
    return text[0].lower() + text[1:] if text[1].islower() and name not in {"gaussian", "brier"} else text


def change(gain: float, low: float, high: float, between: str = "") -> str:
    """A gain with its interval, to the decimals that the interval needs."""
    if pd.isna(gain) or pd.isna(low):
        return ""
    size = max(abs(low), abs(high))
    decimals = 0 if size >= 100 else 1 if size >= 10 else 3
    form = f"+,.{decimals}f" if size >= 0.001 or not size else "+.1e"
    return f"{gain:{form}} ({between}{low:{form}} to {high:{form}})"


@dataclass(frozen=True, eq=False)
class Verdict:
    gains: pd.DataFrame
    """Indexed by method."""
    scores: list[str]
    """The first is the one that decides."""
    recalls: pd.DataFrame | None
    rows: int
    side: str
    added: bool
    """Whether any generated row could be used."""
    every_row_tested: bool
    no_longer: bool = False
    """Whether the rows brought no more updates, so that longer training is no augmentation over again."""

    @property
    def outcome(self) -> Outcome:
        return self._against("none") if self.added else "no_rows"

    @property
    def lead(self) -> str:
        if not self.added:
            return "Augmentation did not help: no generated row could be used, so the model is unchanged."
        score, opening, rows = self.scores[0], _OPENINGS[self.outcome], f"{self.rows:,} {self.side} rows"
        advice = " split=kfold tests every row." * (self.outcome == "too_small" and not self.every_row_tested)
        if not self._gain("none"):
            return f"{opening}: {in_words(score)} is not defined on its {rows}.{advice}"
        gain = self._gain("none", "95% interval ")
        return f"{opening}: {self._from_to(score)} on {rows}, a gain of {gain}.{advice}"

    @property
    def findings(self) -> list[str]:
        if not self.added:
            return []
        return [
            line for line in (self._others(), self._rare(), self._plain(), self._gan(), self._judge()) if line
        ]

    def _others(self) -> str:
        moved = {
            score: self._against("none", score)
            for score in self.scores[1:]
            if self._gain("none", score=score)
        }
        clear = {"helped": " (better)", "harmed": " (worse)"}
        parts = [self._from_to(score) + clear.get(way, "") for score, way in moved.items()]
        noise = [way not in clear for way in moved.values()]
        rest = " Those changes" if all(noise) else " The other changes" if any(noise) else ""
        return f"Beside that, {joined(parts)}.{rest and rest + ' may be chance.'}" if parts else ""

    def _rare(self) -> str:
        if self.recalls is None or (rare := self.recalls.query("rare and rows > 0")).empty:
            return ""
        found = rare[["none", "generated"]].mul(rare["rows"], axis=0).round().astype(int)
        parts = [
            f"class '{name}' from {before:,} to {after:,} of {rows:,}"
            for name, rows, (before, after) in zip(rare["class"], rare["rows"], found.to_numpy(), strict=True)
        ]
        return f"Recall of the rare classes, as rows found: {'; '.join(parts)}."

    def _plain(self) -> str:
        ways = {method: self._against(method) for method in _PLAIN if method in self.gains.index}
        if self.no_longer:
            del ways["longer"]
        words = {"helped": "did better than", "harmed": "did worse than"}
        groups: dict[str, list[str]] = {}
        for method, way in ways.items():
            groups.setdefault(words.get(way, "cannot be told apart from"), []).append(in_words(method))
        parts = [f"{verb} {joined(methods)}" for verb, methods in groups.items()]
        sentences = [f"Generated rows {', and '.join(parts)}."] if parts else []
        sentences += [
            "The model took no more updates with them, so longer training plays no part."
        ] * self.no_longer
        return " ".join(sentences)

    def _gan(self) -> str:
        if "gaussian" not in self.gains.index or not self._gain("gaussian"):
            return ""
        words = {
            "helped": "The GAN itself adds something",
            "harmed": "The GAN does worse than a plain Gaussian",
        }
        opening = words.get(self._against("gaussian"), "The GAN itself adds nothing that this test can show")
        return (
            f"{opening}: as many Gaussian rows, treated alike, give {self._score('gaussian')}, so the "
            f"GAN's own gain is {self._gain('gaussian')}."
        )

    def _judge(self) -> str:
        if "judge" not in self.gains.index or not self._gain("judge"):
            return ""
        words = {"helped": "is worse", "harmed": "is better, so use it if you need only predictions"}
        ending = words.get(self._against("judge"), "cannot be told apart from the model with generated rows")
        return f"The judge alone gives {self._score('judge')}, which {ending}."

    def _against(self, method: str, score: str | None = None) -> Outcome:
        score = score or self.scores[0]
        _, low, high = self._ends(method, score)
        if low > 0 or high < 0:
            return "helped" if low > 0 else "harmed"
        worth = _WORTH * (self.gains[score][method] if lower_is_better(score) else 1)
        narrow = max(high, -low) <= worth and self.rows >= _RULE_OF_THREE / _WORTH
        return "no_difference" if narrow else "too_small"

    def _ends(self, method: str, score: str) -> tuple[float, float, float]:
        gain, low, high = (float(self.gains[f"{score}_{part}"][method]) for part in ("gain", "low", "high"))
        return gain, low, high

    def _gain(self, method: str, between: str = "", score: str | None = None) -> str:
        return change(*self._ends(method, score or self.scores[0]), between)

    def _score(self, method: str) -> str:
        return f"{in_words(self.scores[0])} {cell_text(self.gains[self.scores[0]][method])}"

    def _from_to(self, score: str) -> str:
        before, after = (cell_text(self.gains[score][method]) for method in ("none", "generated"))
        return f"{in_words(score)} went from {before} to {after}"
