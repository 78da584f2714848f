"""How do these places score, rank and grade, and which indicators matter?"""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.methods.ranking.bands import Bands
from urbanlab.methods.ranking.closeness import RATIOS, is_shifted
from urbanlab.methods.ranking.ranks import rank_correlations
from urbanlab.studies.geography.study import Geography, geography, join_boundaries
from urbanlab.studies.grade import diagnosis
from urbanlab.studies.grade.options import GradeOptions
from urbanlab.studies.grade.ranking import Ranking
from urbanlab.studies.grade.screening import Screening, screen
from urbanlab.studies.grade.sensitivity import other_choices, rank_intervals, sensitivity
from urbanlab.studies.grade.standards import Stability, grade_by_standards, stability_test
from urbanlab.studies.scaled import Scaled
from urbanlab.tables.indicators.places import Places, read_places
from urbanlab.tables.indicators.system import IndicatorSystem
from urbanlab.tables.periods import latest
from urbanlab.tables.reading.table import Table

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

log = logging.getLogger(__name__)

FEWEST_TO_SCREEN = 10


@dataclass(frozen=True)
class Grading:
    """What `urbanlab.grade` returns. Each table is also a file of the command, under the same name."""

    scores: pd.DataFrame
    weights: pd.DataFrame
    weakest: pd.DataFrame
    obstacles: pd.DataFrame
    coordination: pd.DataFrame | None
    """With two groups or more."""
    sensitivity: pd.DataFrame
    filled: pd.DataFrame
    outliers: pd.DataFrame
    left_out: pd.DataFrame
    cuts: tuple[float, ...]
    """The least closeness of each grade but the last."""
    spatial: Geography
    system: IndicatorSystem
    options: GradeOptions
    notes: tuple[str, ...]
    paths: pd.DataFrame | None = None
    """With years: each place's closeness in each."""
    standards: pd.DataFrame | None = None
    screening: Screening | None = None
    stability: Stability | None = None

    @property
    def geography(self) -> pd.DataFrame | None:
        """With boundaries: Moran's I of the score, for each period."""
        return self.spatial.autocorrelation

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


def grade(
    table: Table,
    system: IndicatorSystem,
    options: GradeOptions,
    boundaries: "str | Path | GeoDataFrame | None" = None,
    boundaries_id: str | None = None,
) -> Grading:
    """Scale, weigh, score and rank."""
    everyone, bands = read_places(table, system), Bands.of(system)
    if options.stability and not bands.columns:
        raise UserError("stability=true tests the grades of standards, and no indicator has standards.")
    joined = join_boundaries(boundaries, everyone.keys["id"], everyone.system.id, boundaries_id)
    scaled, reasons = _with_enough_data(everyone, options)
    ranking, weights, warnings = Ranking(scaled, options), scaled.weight_table, scaled.warnings()
    if options.method == RATIOS:
        weights["shifted"] = shifted = is_shifted(scaled.values)
        if names := listing(weights["indicator"][shifted]):
            warnings.append(
                f"Mapped onto [1, 2] for the ratios, for holding zero or negative values: {names}."
            )
    for warning in warnings:
        log.warning(warning)
    choices = other_choices(ranking)
    scores = ranking.scores(*rank_intervals(ranking, choices))
    spatial = geography(scores, "closeness", joined, options.seed)
    result = Grading(
        scores=scores,
        weights=weights,
        weakest=diagnosis.weakest(ranking),
        obstacles=diagnosis.obstacles(ranking),
        coordination=diagnosis.coordination(ranking),
        sensitivity=sensitivity(ranking, choices),
        filled=scaled.filled,
        outliers=scaled.places.cells(scaled.wild),
        left_out=everyone.keys.join(reasons, how="inner").reset_index(drop=True),
        cuts=tuple(ranking.cuts(scores["closeness"].to_numpy()).tolist()),
        spatial=spatial,
        system=everyone.system,
        options=options,
        notes=(*scaled.places.notes, *warnings, *spatial.notes),
        paths=_paths(scores) if ranking.periods.any() else None,
    )
    if bands.columns:
        result = _with_standards(result, everyone, ranking.weights, bands)
    return _with_screening(result, ranking) if options.screening else result


def _with_enough_data(everyone: Places, options: GradeOptions) -> tuple[Scaled, pd.Series]:
    """The places that can be ranked, and the `reason` why each of the others cannot."""
    places = everyone.interpolated() if options.fill == "series" else everyone
    reasons = pd.Series(None, places.keys.index, "str", "reason")

    def leave_out(places: Places, rows: np.ndarray, reason: str) -> Places:
        reasons[places.keys.index[rows]] = reason
        places = places.without(rows, reason)
        if (count := places.keys["id"].nunique()) < 2:
            years = " To compare one place's years, name the year as the id." * ("time" in places.keys)
            advice = f" {places.notes[-1]}" if rows.any() else years
            raise UserError(f"{places.table_name}: grading needs at least two places, not {count}.{advice}")
        return places

    places = leave_out(places, np.asarray(places.missing.all(axis=1)), "having no indicator at all")
    scaled = Scaled.of(places, options)
    if (sparse := scaled.too_sparse()).any():
        reason = f"having too little data to be ranked (most_filled={options.most_filled:g})"
        scaled = Scaled.of(leave_out(places, sparse, reason), options)
    return scaled, reasons.dropna()


def _paths(scores: pd.DataFrame) -> pd.DataFrame:
    wide = scores.pivot(index="id", columns="time", values="closeness").rename(columns=str)
    change = wide.ffill(axis=1).iloc[:, -1] - wide.bfill(axis=1).iloc[:, 0]
    names = (
        scores.sort_values("time").groupby("id")[[key for key in ("name", "region") if key in scores]].last()
    )
    paths = wide.assign(change=change.where(wide.count(axis=1) > 1))
    return names.join(paths, how="right").rename_axis(columns=None).reset_index()


def _with_standards(result: Grading, places: Places, weights: np.ndarray, bands: Bands) -> Grading:
    options = result.options
    standards = grade_by_standards(places, bands, weights, options)
    notes = []
    if len(ungraded := places.labels[~places.missing.all(axis=1)].drop(standards.index)):
        notes.append(f"Not graded by standards, for having no value that they cover: {listing(ungraded)}.")
    if options.pnn_unit_length:
        notes.append(
            "The PNN scales each row to unit length, as published. That discards magnitude, which is what a "
            "grade measures, and makes its grades depend on the indicators' units."
        )
    for note in notes:
        log.warning(note)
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
    return replace(result, screening=screen(ranking, result.options))
