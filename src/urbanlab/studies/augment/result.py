"""What `augment` found, and its files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from urbanlab.config.building import Node
from urbanlab.studies.augment.verdict import Verdict
from urbanlab.tables.dataset import marked
from urbanlab.tables.writing import write_csv


@dataclass(frozen=True)
class Procedure:
    generator: Node
    """Its options."""
    judge: Node | None
    """Its options, if it is not the model itself."""
    filter: str
    mix: str
    folds: int
    soft: bool
    """Whether the model learned the judge's probabilities."""
    classes: bool
    ordered: bool


@dataclass(frozen=True, eq=False)
class Augmentation:
    generated: pd.DataFrame
    """The rows that were added, in the user's columns and units."""
    predictions: pd.DataFrame
    """The held-out rows, with each method's prediction."""
    verdict: Verdict
    classes: pd.DataFrame
    quality: dict[str, float]
    distances: pd.DataFrame
    preview: dict[str, Any]
    procedure: Procedure
    notes: list[str]

    @property
    def gains(self) -> pd.DataFrame:
        return self.verdict.gains.reset_index()

    @property
    def summary(self) -> dict[str, Any]:
        verdict = self.verdict
        return {
            "verdict": verdict.lead,
            "findings": verdict.findings,
            "outcome": verdict.outcome,
            "score": verdict.scores[0],
            "rows": len(self.generated),
            **self.quality,
            "methods": verdict.gains.to_dict("index"),
        }

    def write(self, folder: Path, source: str, notice: str | None) -> None:
        write_csv(self.generated, folder / "generated.csv")
        tables = {
            "gains": self.gains,
            "recall": self.verdict.recalls,
            "classes": self.classes,
            "held_out": self.predictions,
        }
        for name, frame in tables.items():
            if frame is not None:
                write_csv(marked(frame, source, notice), folder / f"{name}.csv")
