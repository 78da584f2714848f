"""Which places turn inputs into outputs best, and who improves?"""

from dataclasses import asdict, dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import listing
from urbanlab.methods.frontier.dea import TOLERANCE, Envelopment, Frontier
from urbanlab.methods.frontier.malmquist import malmquist
from urbanlab.methods.ranking.ranks import ranks
from urbanlab.tables.indicators.places import Places, names_of
from urbanlab.tables.indicators.production import Production, read_production
from urbanlab.tables.indicators.system import IndicatorSystem
from urbanlab.tables.periods import latest
from urbanlab.tables.reading.table import Table

ORIENTATIONS, RETURNS = ("input", "output"), ("constant", "variable")
RATIOS = ["malmquist", "efficiency_change", "technical_change", "pure_efficiency_change", "scale_change"]
PLACES_PER_COLUMN = 3


@dataclass(frozen=True)
class Efficiency:
    scores: pd.DataFrame
    system: IndicatorSystem
    orientation: str
    returns: str
    notes: tuple[str, ...]
    malmquist: pd.DataFrame | None = None
    """A row for each place and pair of consecutive years."""
    by_period: pd.DataFrame | None = None
    by_place: pd.DataFrame | None = None
    """Geometric means of `malmquist`."""

    @property
    def metrics(self) -> dict[str, float]:
        """The figures that a sweep compares, of the latest year and under the chosen returns."""
        scores = latest(self.scores)[f"{self.returns}_returns"]
        return {
            "places": len(scores),
            "on_frontier": int(scores.eq(1).sum()),
            "mean_score": float(scores.mean()),
        }


class _Period:
    """One year's places against that year's frontiers. `returns` names the frontier that leads."""

    def __init__(self, places: Places, orientation: str, returns: str) -> None:
        self.places = places
        self.amounts = places.values[:, ~places.system.benefit], places.values[:, places.system.benefit]
        frontiers = {
            kind: Frontier(*self.amounts, variable=kind == "variable", orientation=orientation)
            for kind in RETURNS
        }
        measured = {kind: frontier.measure(*self.amounts) for kind, frontier in frontiers.items()}
        self.frontier, self.own = frontiers[returns], measured[returns].scores
        constant, variable = (measured[kind].scores for kind in RETURNS)
        scale = np.minimum(constant / variable, 1)
        size = measured["constant"].shares.sum(axis=1)
        self.table = places.keys.assign(
            constant_returns=constant,
            variable_returns=variable,
            scale_efficiency=scale,
            returns_to_scale=np.select(
                [scale > 1 - TOLERANCE, size < 1, size > 1], ["constant", "increasing", "decreasing"], ""
            ),
            rank=ranks(np.nan_to_num(self.own).round(9), np.zeros(len(places))),
            peers=self._peers(measured[returns]),
        )

    def _peers(self, measured: Envelopment) -> list[str]:
        names = names_of(self.places.keys).to_numpy()[self.frontier.members]
        return [
            "; ".join(
                f"{names[peer]} ({row[peer]:.3g})"
                for peer in np.argsort(-row)
                if row[peer] > 1e-9 * row.max()
            )
            if score < 1
            else ""
            for score, row in zip(measured.scores, measured.shares, strict=True)
        ]


def efficiency(table: Table, columns: Production, *, orientation: str, returns: str) -> Efficiency:
    """DEA within each year, and the Malmquist index from each year to the next."""
    for name, value, known in (("orientation", orientation, ORIENTATIONS), ("returns", returns, RETURNS)):
        if value not in known:
            raise unknown(name, value, known)
    places = read_production(table, columns)
    years = places.keys.get("time", pd.Series(0, places.keys.index))
    notes = [*places.notes, *_enough_places(places, years.value_counts())]
    periods = [
        _Period(places.select(years.eq(year).to_numpy()), orientation, returns)
        for year in years.sort_values().unique()
    ]
    scores = pd.concat(period.table for period in periods).sort_index()
    if len(unsolved := places.labels[scores["scale_efficiency"].isna()]):
        notes.append(f"The solver found no score for {listing(unsolved)}.")
    if len(periods) == 1:
        return Efficiency(scores, places.system, orientation, returns, tuple(notes))
    changes = pd.concat([_change(*pair) for pair in pairwise(periods)], ignore_index=True)
    if returns == "variable":
        changes = changes.drop(columns=RATIOS[3:])
    names = changes.filter(["id", "name"]).drop_duplicates("id", keep="last")
    means = _means(changes, ["from", "to"]), names.merge(_means(changes, ["id"]))
    notes += _gaps(changes, places, len(periods))
    return Efficiency(scores, places.system, orientation, returns, tuple(notes), changes, *means)


def _enough_places(places: Places, counts: pd.Series) -> list[str]:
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


def _change(before: _Period, after: _Period) -> pd.DataFrame:
    def side(period: _Period, other: _Period) -> pd.DataFrame:
        crossed = other.frontier.measure(*period.amounts).scores
        return period.table.assign(own=period.own, crossed=crossed).set_index("id")

    old, new = side(before, after).align(side(after, before), join="inner", axis=0)
    change = malmquist(*(part[name].to_numpy() for name in ("own", "crossed") for part in (old, new)))
    return (
        new.filter(["name"])
        .assign(**{"from": old["time"], "to": new["time"]}, **asdict(change))
        .assign(
            pure_efficiency_change=new["variable_returns"] / old["variable_returns"],
            scale_change=new["scale_efficiency"] / old["scale_efficiency"],
            infeasible=np.isnan(change.malmquist),
        )
        .reset_index()
    )


def _means(changes: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Over the rows that have an index, so that the mean index is still the product of its parts."""
    solved = changes[~changes["infeasible"]]
    logs = np.log(solved.set_index(keys).filter(RATIOS)).groupby(keys)
    return np.exp(logs.mean()).assign(count=logs.size()).reset_index()


def _gaps(changes: pd.DataFrame, places: Places, periods: int) -> list[str]:
    notes = []
    if len(failed := changes[changes["infeasible"]]):
        names = names_of(failed)
        where = listing(
            names + " (" + failed["from"].astype("str") + " to " + failed["to"].astype("str") + ")"
        )
        notes.append(
            f"No Malmquist index where the program against the other year's frontier is infeasible "
            f"({len(failed):,}): {where}."
        )
    counts = places.keys["id"].value_counts(sort=False)
    if len(partial := counts.index[counts < periods]):
        notes.append(f"Not in every year, so compared only between consecutive years: {listing(partial)}.")
    return notes
