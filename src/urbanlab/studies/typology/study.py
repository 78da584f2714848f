"""Which places shrink, and what types do they fall into?"""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from urbanlab.core.wording import listing
from urbanlab.studies.geography.study import Geography, geography, join_boundaries
from urbanlab.studies.typology.change import by_region, population_change
from urbanlab.studies.typology.options import TypologyOptions
from urbanlab.studies.typology.profiles import Profiles
from urbanlab.studies.typology.search import search
from urbanlab.studies.typology.selection import check_enough, places_to_type
from urbanlab.studies.typology.sizes import compare_sizes
from urbanlab.tables.indicators.places import Places, read_places
from urbanlab.tables.indicators.system import IndicatorSystem
from urbanlab.tables.reading.table import Table

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

log = logging.getLogger(__name__)

UNSTABLE = 0.5
_LONELY = 2


@dataclass(frozen=True)
class Typology:
    """What `urbanlab.typology` returns. Its tables are also files of the command, under the same names."""

    types: pd.DataFrame
    """A row per place with a usable population: `id`, `change`, `shrinking`, `type`, `stability`, `score`."""
    weights: pd.DataFrame
    summary: pd.DataFrame
    profiles: pd.DataFrame
    scaled_profiles: pd.DataFrame
    contributions: pd.DataFrame
    regions: pd.DataFrame
    units: pd.DataFrame
    """A row per unit of the map, with its type and its value in the U-matrix."""
    sizes: pd.DataFrame
    left_out: pd.DataFrame
    filled: pd.DataFrame
    outliers: pd.DataFrame
    metrics: dict[str, float]
    spatial: Geography
    system: IndicatorSystem
    options: TypologyOptions
    notes: tuple[str, ...]

    @property
    def geography(self) -> pd.DataFrame | None:
        """With boundaries: Moran's I of the score, for each period."""
        return self.spatial.autocorrelation


def typology(
    table: Table,
    system: IndicatorSystem,
    options: TypologyOptions,
    boundaries: "str | Path | GeoDataFrame | None" = None,
    boundaries_id: str | None = None,
) -> Typology:
    """Rate of change, then scaling and weights over the shrinking places, then a self-organising map."""
    everyone = read_places(table, system)
    joined = join_boundaries(boundaries, everyone.keys["id"], everyone.system.id, boundaries_id)
    change = population_change(table, options)
    prepared, reason = places_to_type(everyone, change, table, options)
    places, scaled, weights = prepared.places, prepared.z, prepared.weights
    score = scaled @ weights
    points, order = _points(scaled, weights, options)
    check_enough(_distinct(points), "places differ in their indicators", table, options)

    grouping = search(points, options.lattice, options)
    back = np.argsort(order)
    units, stability = grouping.units[back], grouping.stability[back]
    numbers = _numbered(scaled, score, units, options.lattice.units)
    profiles = Profiles(places, scaled, weights, numbers[units].to_numpy(dtype=int))
    typed = pd.DataFrame({"type": numbers[units], "stability": stability}, index=places.keys.index)
    types = pd.concat([everyone.keys[["id"]], change.drop(columns="reason"), typed], axis=1)
    types = types.join(everyone.keys.drop(columns="id")).assign(score=pd.Series(score, places.keys.index))
    types = types[change["reason"].isna()].reset_index(drop=True)
    spatial = geography(types, "score", joined, options.seed, types="type")
    summary = profiles.summary(change["change"].to_numpy()[places.keys.index], stability)
    cells = options.lattice.cells(np.arange(len(numbers)))
    gaps = options.lattice.u_matrix(grouping.codebook)
    warnings = [*_left_out(everyone, reason), *prepared.warnings(), *_cautions(profiles, stability, options)]
    for warning in warnings:
        log.warning(warning)
    return Typology(
        types=types,
        weights=prepared.weight_table,
        summary=summary,
        profiles=profiles.means,
        scaled_profiles=profiles.scaled_means(),
        contributions=profiles.contributions(),
        regions=by_region(types),
        units=pd.DataFrame({**cells, "type": numbers, "u_matrix": gaps}),
        sizes=compare_sizes(points, grouping, options),
        left_out=everyone.keys.assign(reason=reason)[reason.notna()].reset_index(drop=True),
        filled=prepared.filled,
        outliers=places.cells(prepared.wild),
        metrics={
            "places": len(types),
            "typed": len(places),
            "types": len(summary),
            "starts": grouping.starts,
            "stability": float(stability.mean()),
            "quantisation_error": float(grouping.quantisation_error),
            "topographic_error": float(grouping.topographic_error),
        },
        spatial=spatial,
        system=everyone.system,
        options=options,
        notes=(*places.notes, *warnings, *spatial.notes),
    )


def _points(
    scaled: np.ndarray, weights: np.ndarray, options: TypologyOptions
) -> tuple[np.ndarray, np.ndarray]:
    """The weighted places in an order of their own, so that no start or sample depends on the table's."""
    centred = scaled - scaled.mean(axis=0)
    if options.weighting == "equal":
        # Nor on an indicator's direction, which only mirrors its axis: each axis points to its long tail.
        centred *= np.where((centred**3).sum(axis=0).round(9) < 0, -1, 1)
    order = np.argsort((centred @ weights).round(10), kind="stable")
    return (centred * np.sqrt(weights)).astype(np.float32)[order], order


def _distinct(points: np.ndarray) -> int:
    return pd.util.hash_pandas_object(pd.DataFrame(points + 0), index=False).nunique()


def _numbered(scaled: np.ndarray, score: np.ndarray, units: np.ndarray, count: int) -> pd.arrays.IntegerArray:
    """Each unit's type: 1 has the highest mean score, and ties go by the first indicator that differs."""
    means = pd.DataFrame(scaled).groupby(units).mean()
    keys = np.column_stack([pd.Series(score).groupby(units).mean(), means]).round(10)
    ranked = means.index[np.lexsort(-keys.T[::-1])]
    return pd.Series(range(1, len(ranked) + 1), ranked, dtype="Int64").reindex(range(count)).array


def _left_out(everyone: Places, reason: pd.Series) -> list[str]:
    return [
        f"{len(labels):,} left out because {why}: {listing(labels)}."
        for why, labels in everyone.labels.groupby(reason)
    ]


def _cautions(profiles: Profiles, stability: np.ndarray, options: TypologyOptions) -> list[str]:
    counts, labels = np.bincount(profiles.types)[1:], profiles.places.labels
    lonely = (counts[profiles.types - 1] <= _LONELY) & (counts.mean() >= 10 * _LONELY)
    empty, unstable = options.lattice.units - len(counts), stability < UNSTABLE
    cautions = []
    if empty:
        cautions.append(f"Units of the map that hold no place: {empty} of {options.lattice.units}.")
    if lonely.any():
        cautions.append(
            f"So far from the rest that they form a type of one or two: {listing(labels[lonely])}. "
            "Check their values."
        )
    if unstable.any():
        cautions.append(f"In another type on most maps ({unstable.sum():,}): {listing(labels[unstable])}.")
    if options.weighting != "equal":
        cautions.append(
            f"With weighting={options.weighting}, the types depend on the indicators' directions."
        )
    if not options.consensus:
        cautions.append(
            "These are the types of a single run, and another seed can give others. "
            "See each place's stability, or set consensus=true."
        )
    return cautions
