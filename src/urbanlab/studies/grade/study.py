"""How do these places score, rank and grade, and which indicators matter?"""

import logging
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.methods.ranking.bands import Bands
from urbanlab.methods.ranking.ranks import rank_correlations
from urbanlab.studies.grade.options import GradeOptions
from urbanlab.studies.grade.ranking import Ranking
from urbanlab.tables.indicators.places import read_places
from urbanlab.tables.indicators.system import IndicatorSystem
from urbanlab.tables.periods import latest
from urbanlab.tables.reading.table import Table

if TYPE_CHECKING:
    from urbanlab.studies.grade.screening import Screening
    from urbanlab.studies.grade.standards import Stability

log = logging.getLogger(__name__)

FEWEST_TO_SCREEN = 10


@dataclass(frozen=True)
class Grading:
    scores: pd.DataFrame
    weights: pd.DataFrame
    weakest: pd.DataFrame
    system: IndicatorSystem
    options: GradeOptions
    notes: tuple[str, ...]
    paths: pd.DataFrame | None = None
    """With years: each place's closeness in each."""
    standards: pd.DataFrame | None = None
    screening: "Screening | None" = None
    stability: "Stability | None" = None

    @property
    def metrics(self) -> dict[str, float]:
        """The figures that a sweep compares. Those of the ranking are of the latest year."""
        scores = latest(self.scores)
        correlation = rank_correlations(scores["topsis"].to_numpy(), scores["closeness"].to_numpy())[0]
        return {
            "places": len(scores),
            "topsis_correlation": float(correlation),
            "mean_rank_interval": float((scores["rank_worst"] - scores["rank_best"]).mean()),
            **(self.screening.summary.to_dict("records")[0] if self.screening else {}),
        }


def grade(table: Table, system: IndicatorSystem, options: GradeOptions) -> Grading:
    """Weights, then set pair analysis. Only standards and screening load torch."""
    places = read_places(table, system)
    places = places.without(np.asarray(places.missing.all(axis=1)), "having no indicator at all")
    if (count := places.keys["id"].nunique()) < 2:
        advice = " To compare one place's years, name the year as the id." if system.time else ""
        raise UserError(f"{table.name}: grading compares places and needs at least two, not {count}.{advice}")
    bands = Bands.of(system)
    if options.stability and not bands.columns:
        raise UserError("stability=true tests the grades of standards, and no indicator has standards.")
    ranking = Ranking.of(places.filled())
    scores = ranking.scores(options)
    result = Grading(
        scores=scores,
        weights=ranking.weight_table(),
        weakest=ranking.weakest(options.weakest),
        system=places.system,
        options=options,
        notes=(*ranking.places.notes, *_notes(ranking)),
        paths=_paths(scores) if system.time and ranking.periods.any() else None,
    )
    if bands.columns:
        result = _with_standards(result, ranking, bands)
    return _with_screening(result, ranking) if options.screening else result


def _notes(ranking: Ranking) -> list[str]:
    table = ranking.weight_table().set_index("indicator")
    lists = {
        "Mapped onto [1, 2] for the set pair formula, for holding zero or negative values": table["shifted"],
        "The same for every place, so of no use to the ranking": np.ptp(ranking.scaled, axis=0) == 0,
    }
    return [f"{what}: {listing(table.index[which])}." for what, which in lists.items() if which.any()]


def _paths(scores: pd.DataFrame) -> pd.DataFrame:
    wide = scores.pivot(index="id", columns="time", values="closeness").rename(columns=str)
    change = wide.ffill(axis=1).iloc[:, -1] - wide.bfill(axis=1).iloc[:, 0]
    names = (
        scores.sort_values("time").groupby("id")[[key for key in ("name", "region") if key in scores]].last()
    )
    paths = wide.assign(change=change.where(wide.count(axis=1) > 1))
    return names.join(paths, how="right").rename_axis(columns=None).reset_index()


def _with_standards(result: Grading, ranking: Ranking, bands: Bands) -> Grading:
    from urbanlab.studies.grade.standards import grade_by_standards, stability_test

    options, places, weights = result.options, ranking.places, ranking.weights
    standards = grade_by_standards(places, bands, weights, options)
    notes = []
    if len(ungraded := places.labels.drop(standards.index)):
        notes.append(f"Not graded by standards, for having no value that they cover: {listing(ungraded)}.")
    if options.pnn_unit_length:
        notes.append(
            "The PNN scales each row to unit length, as published. That discards magnitude, which is what a "
            "grade measures, and makes its grades depend on the indicators' units."
        )
    stability = None
    if options.stability:
        log.info(f"Stability test: {options.stability_sets:,} sets of {options.stability_draws:,} draws.")
        stability = stability_test(bands, weights[bands.columns], options)
    return replace(result, standards=standards, stability=stability, notes=(*result.notes, *notes))


def _with_screening(result: Grading, ranking: Ranking) -> Grading:
    too_few = result.scores["id"].nunique() < FEWEST_TO_SCREEN or np.count_nonzero(ranking.weights) < 2
    if too_few or result.scores["rank"].max() == 1:
        note = (
            f"No screening: it needs {FEWEST_TO_SCREEN} places that differ, and two indicators with a weight."
        )
        return replace(result, notes=(*result.notes, note))
    from urbanlab.studies.grade.screening import screen

    return replace(result, screening=screen(ranking, result.options))
