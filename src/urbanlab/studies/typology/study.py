"""Which places shrink, and what types do they fall into?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.methods.ranking.entropy import indicator_weights, min_max
from urbanlab.studies.typology.change import by_region, population_change
from urbanlab.studies.typology.options import TypologyOptions
from urbanlab.studies.typology.profiles import Profiles
from urbanlab.tables.indicators.places import Places, read_places
from urbanlab.tables.indicators.system import IndicatorSystem
from urbanlab.tables.reading.table import Table

UNSTABLE = 0.5
_LONELY = 2


@dataclass(frozen=True)
class Typology:
    types: pd.DataFrame
    """A row per place with a usable population: `id`, `change`, `shrinking`, `type`, `stability`."""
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
    metrics: dict[str, float]
    system: IndicatorSystem
    options: TypologyOptions
    notes: tuple[str, ...]


def typology(table: Table, system: IndicatorSystem, options: TypologyOptions) -> Typology:
    """Rate of change, then min-max and weights over the shrinking places, then a self-organising map."""
    everyone = read_places(table, system)
    change = population_change(table, options)
    counted = change["reason"].isna().to_numpy()
    wanted = counted & change["shrinking"].fillna(True).to_numpy(dtype=bool)
    reason = change["reason"].mask(wanted & everyone.missing.all(axis=1), "every indicator is missing")
    places = everyone.select(wanted & reason.isna().to_numpy())
    _check_enough(len(places), f"of {len(everyone):,} places can be typed", table, options)
    places = places.filled()
    scaled = min_max(places.values, system.benefit)
    weights = indicator_weights(scaled, system.given_weights)

    # In order of score, so that neither the starts nor the samples depend on the order of the rows.
    score = scaled @ weights
    order = np.argsort(score.round(10), kind="stable")
    points = ((scaled - scaled.mean(axis=0)) * np.sqrt(weights)).astype(np.float32)[order]
    _check_enough(_distinct(points), "places differ in their indicators", table, options)

    from urbanlab.studies.typology.search import search  # after the checks, since torch is slow to load
    from urbanlab.studies.typology.sizes import compare_sizes

    grouping = search(points, options.lattice, options)
    back = np.argsort(order)
    units, stability = grouping.units[back], grouping.stability[back]
    numbers = _numbered(scaled, score, units, options.lattice.units)
    profiles = Profiles(places, scaled, weights, numbers[units].to_numpy(dtype=int))
    typed = pd.DataFrame({"type": numbers[units], "stability": stability}, index=places.keys.index)
    types = pd.concat([everyone.keys[["id"]], change.drop(columns="reason"), typed], axis=1)
    types = types.join(everyone.keys.drop(columns="id"))[counted].reset_index(drop=True)
    summary = profiles.summary(change["change"].to_numpy()[places.keys.index], stability)
    cells = options.lattice.cells(np.arange(len(numbers)))
    gaps = options.lattice.u_matrix(grouping.codebook)
    return Typology(
        types=types,
        weights=places.weight_table(weights),
        summary=summary,
        profiles=profiles.means,
        scaled_profiles=profiles.scaled_means(),
        contributions=profiles.contributions(),
        regions=by_region(types),
        units=pd.DataFrame({**cells, "type": numbers, "u_matrix": gaps}),
        sizes=compare_sizes(points, grouping, options),
        left_out=everyone.keys.assign(reason=reason)[reason.notna()].reset_index(drop=True),
        metrics={
            "places": len(types),
            "typed": len(places),
            "types": len(summary),
            "starts": grouping.starts,
            "stability": float(stability.mean()),
            "quantisation_error": float(grouping.quantisation_error),
            "topographic_error": float(grouping.topographic_error),
        },
        system=everyone.system,
        options=options,
        notes=(*places.notes, *_left_out(everyone, reason), *_cautions(profiles, stability, options)),
    )


def _distinct(points: np.ndarray) -> int:
    return pd.util.hash_pandas_object(pd.DataFrame(points + 0), index=False).nunique()


def _check_enough(count: int, what: str, table: Table, options: TypologyOptions) -> None:
    if count >= options.lattice.units:
        return
    remedy = "Choose a smaller size, or add places." if count >= 2 else "Add places."
    if count == 0 and options.before:
        remedy = "Check that before= is the earlier column, or leave out both to type every place."
    by = f" by more than threshold={options.threshold}" if options.threshold else ""
    shrinking = f" Only those whose {options.after} is below their {options.before}{by} are typed."
    raise UserError(
        f"{table.name}: {count:,} {what}, fewer than the {options.lattice.units} types of a "
        f"{options.lattice} map.{shrinking if options.before else ''} {remedy}"
    )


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
    constant = np.array(profiles.places.system.names)[np.ptp(profiles.scaled, axis=0) == 0]
    empty, unstable = options.lattice.units - len(counts), stability < UNSTABLE
    cautions = []
    if len(constant):
        cautions.append(f"The same for every typed place, so of no use to the types: {listing(constant)}.")
    if empty:
        cautions.append(f"Units of the map that hold no place: {empty} of {options.lattice.units}.")
    if lonely.any():
        cautions.append(
            f"So far from the rest that they form a type of one or two: {listing(labels[lonely])}. "
            "Min-max and entropy favour skewed indicators: check these values, or use rates or logarithms."
        )
    if unstable.any():
        cautions.append(f"In another type on most maps ({unstable.sum():,}): {listing(labels[unstable])}.")
    if not options.consensus:
        cautions.append(
            "These are the types of a single run, and another seed can give others. "
            "See each place's stability, or set consensus=true."
        )
    return cautions
