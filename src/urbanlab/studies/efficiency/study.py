"""The stages of `efficiency`, and its result."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.progress import tracked
from urbanlab.core.wording import listing
from urbanlab.methods.frontier.programs import Model
from urbanlab.studies.efficiency.frontiers import Frontiers
from urbanlab.studies.efficiency.options import EfficiencyOptions
from urbanlab.studies.efficiency.productivity import productivity
from urbanlab.studies.efficiency.scores import influence_table, score_table, target_table
from urbanlab.studies.geography.study import Geography, geography, join_boundaries
from urbanlab.tables.indicators.places import Places, names_of
from urbanlab.tables.indicators.production import measurable, read_production
from urbanlab.tables.indicators.system import IndicatorSystem
from urbanlab.tables.periods import latest
from urbanlab.tables.reading.table import Table

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

log = logging.getLogger(__name__)

PLACES_PER_COLUMN = 3
PRICES = "Money must be in constant prices, or inflation counts as growth."


@dataclass(frozen=True)
class Efficiency:
    """The result of `urbanlab.efficiency`. The last five tables are None without several periods."""

    scores: pd.DataFrame
    targets: pd.DataFrame
    """What each place would have to cut or add, in the table's units."""
    influence: pd.DataFrame
    """The places that move the frontier most."""
    spatial: Geography
    system: IndicatorSystem
    options: EfficiencyOptions
    model: Model
    notes: tuple[str, ...]
    malmquist: pd.DataFrame | None = None
    """A row for each place and pair of consecutive periods."""
    by_period: pd.DataFrame | None = None
    by_place: pd.DataFrame | None = None
    """Geometric means of `malmquist`."""
    like_for_like: pd.DataFrame | None = None
    """Where places enter or leave: `by_period` as `same_places=True` would give it."""
    paths: pd.DataFrame | None = None
    """Each place's cumulative index."""

    @property
    def orientation(self) -> str | None:
        return self.model.orientation

    @property
    def returns(self) -> str:
        return self.options.returns

    @property
    def pooled(self) -> bool:
        """Whether the scores are against one frontier of several periods."""
        return self.options.frontier == "global" and self.malmquist is not None

    @property
    def geography(self) -> pd.DataFrame | None:
        """Moran's I of `efficiency` for each period, where there are boundaries."""
        return self.spatial.autocorrelation

    @property
    def metrics(self) -> dict[str, float]:
        """The figures that a sweep compares, of the latest period."""
        scores = latest(self.scores)["efficiency"]
        return {
            "places": len(scores),
            "on_frontier": count_on_frontier(scores),
            "mean_score": float(scores.mean()),
        }


def count_on_frontier(scores: pd.Series) -> int:
    """Only a place on the frontier can lack a score, when its super-efficiency is infeasible."""
    return int((~(scores < 1)).sum())


def efficiency(
    table: Table,
    options: EfficiencyOptions,
    boundaries: "str | Path | GeoDataFrame | None",
    boundaries_id: str | None,
) -> Efficiency:
    """Score every row against its frontier, and follow each place from period to period."""
    everyone = read_production(table, options)
    places = measurable(everyone)
    warnings = _enough_places(places)
    joined = join_boundaries(boundaries, everyone.keys["id"], places.system.id, boundaries_id)
    frontiers, rng = Frontiers(places, options), np.random.default_rng(options.seed)
    parts = [
        (score_table(frontiers, rows, rng), target_table(frontiers, rows), influence_table(frontiers, rows))
        for rows in tracked(frontiers.groups, "Frontiers")
    ]
    scores, targets, influence = map(pd.concat, zip(*parts, strict=True))
    scores, influence = scores.sort_index().set_axis(places.keys.index), influence.reset_index(drop=True)
    ranks = scores["efficiency"].round(9).groupby(frontiers.period).rank("min", ascending=False)
    scores["rank"] = ranks.astype("Int64" if ranks.hasnans else int)
    model, changes = frontiers.models[options.returns], {}
    warnings += [*_zeros(places, model), *_infeasible(places, scores), *_outliers(influence, scores)]
    if len(frontiers.periods) > 1:
        changes = dict(vars(productivity(frontiers)))
        warnings += changes.pop("notes")
    for warning in warnings:
        log.warning(warning)
    spatial = geography(scores, "efficiency", joined, options.seed)
    return Efficiency(
        scores=scores,
        targets=targets.sort_index(kind="stable").reset_index(drop=True),
        influence=influence,
        spatial=spatial,
        system=places.system,
        options=options,
        model=model,
        notes=(*places.notes, *warnings, *[PRICES] * bool(changes), *spatial.notes),
        **changes,
    )


def _enough_places(places: Places) -> list[str]:
    counts = places.keys.get("time", pd.Series(0, places.keys.index)).value_counts().loc[lambda n: n > 0]
    fewest = int(counts.min()) if len(counts) else 0
    when = f" in {counts.idxmin()}" if len(counts) and places.system.time else ""
    if fewest < 2:
        problem = (
            f"{places.table_name}: efficiency compares places and needs at least two, not {fewest}{when}."
        )
        raise UserError(" ".join([problem, *places.notes]))
    if fewest >= PLACES_PER_COLUMN * (columns := len(places.system.names)):
        return []
    return [f"{fewest} places{when} are few for {columns} inputs and outputs: many will look efficient."]


def _outliers(influence: pd.DataFrame, scores: pd.DataFrame) -> list[str]:
    capped, names = scores["efficiency"].clip(upper=1), names_of(influence)
    if "time" in influence:
        mean = capped.groupby(scores["time"]).mean().reindex(influence["time"]).to_numpy()
        names = names + " (" + influence["time"].astype("str") + ")"
    else:
        mean = capped.mean()
    if not len(far := names[(influence["mean_rise"] > mean / 2).to_numpy()]):
        return []
    return [
        f"Check these figures. Without one place, the other scores would rise by over a half: {listing(far)}."
    ]


def _zeros(places: Places, model: Model) -> list[str]:
    if not model.slacks_based or not (zero := places.values == 0).any():
        return []
    return [
        f"Zeros in {listing(np.array(places.system.names)[zero.any(axis=0)])}, for "
        f"{listing(places.labels[zero.any(axis=1)])}. An input or undesirable output of zero has no slack. "
        "The slack of an output of zero is set against a tenth of its column's least positive value."
    ]


def _infeasible(places: Places, scores: pd.DataFrame) -> list[str]:
    return [
        f"No score under {returns} returns, since the program is infeasible ({len(failed):,}): "
        f"{listing(failed, 40)}. No mix of the other places can be compared with them."
        for returns in ("constant", "variable")
        if len(failed := places.labels[scores[f"{returns}_returns"].isna()])
    ]
