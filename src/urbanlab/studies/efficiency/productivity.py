"""Productivity change from period to period, its means, and each place's cumulative path."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from urbanlab.core.progress import tracked
from urbanlab.core.wording import listing
from urbanlab.methods.frontier.malmquist import global_malmquist, malmquist
from urbanlab.studies.efficiency.frontiers import Frontiers
from urbanlab.tables.indicators.places import names_of

RATIOS = ["malmquist", "efficiency_change", "technical_change", "pure_efficiency_change", "scale_change"]
_YEARS = 1000, 2999


@dataclass(frozen=True)
class Productivity:
    malmquist: pd.DataFrame
    by_period: pd.DataFrame
    by_place: pd.DataFrame
    paths: pd.DataFrame
    notes: tuple[str, ...]


def productivity(frontiers: Frontiers) -> Productivity:
    """Each row is compared with its place's previous one. Across a gap, only the path uses that index."""
    keys, period = frontiers.keys, frontiers.period
    in_order = pd.Series(np.argsort(period, kind="stable"))
    previous = in_order.groupby(frontiers.place[in_order]).shift()
    links = pd.DataFrame({"before": previous, "after": in_order}).dropna().astype(int)
    pairs = links.groupby([period[links["before"]], period[links["after"]]]) if len(links) else []
    parts = [_change(frontiers, *pair.to_numpy().T) for _, pair in tracked(pairs, "Productivity change")]
    columns = RATIOS if frontiers.options.returns == "constant" else RATIOS[:3]
    ratios = (pd.concat(parts) if parts else pd.DataFrame(dtype=float)).reindex(
        links["after"], columns=columns
    )
    changes = keys.filter(["id", "name"]).iloc[links["after"]]
    ends = {"from": keys["time"].array[links["before"]], "to": keys["time"].array[links["after"]]}
    changes = changes.assign(**ends, **ratios, infeasible=ratios["malmquist"].isna())
    steps = changes[period[links["after"]] - period[links["before"]] == 1].reset_index(drop=True)
    names = steps.filter(["id", "name"]).drop_duplicates("id", keep="last")
    return Productivity(
        malmquist=steps,
        by_period=_means(steps, ["from", "to"]),
        by_place=names.merge(_means(steps, ["id"])),
        paths=_paths(keys.iloc[in_order], ratios[RATIOS[:3]]),
        notes=tuple(_gaps(changes, frontiers)),
    )


def _change(frontiers: Frontiers, before: np.ndarray, after: np.ndarray) -> pd.DataFrame:
    """The index between the rows `before` and `after`, which are of one period each."""
    options, values = frontiers.options, frontiers.places.values
    old, new = (frontiers.periods[frontiers.period[rows[0]]] for rows in (before, after))
    if options.same_places:
        ids = frontiers.place
        old, new = old[np.isin(ids[old], ids[new])], new[np.isin(ids[new], ids[old])]

    def own(returns: str) -> list[np.ndarray]:
        sides = (old, before), (new, after)
        return [frontiers.of(rows, returns).own.scores[rows.searchsorted(some)] for rows, some in sides]

    old_score, new_score = own(options.returns)
    if options.frontier == "global":
        on_all = frontiers.of(frontiers.groups[0]).own.scores
        change = global_malmquist(old_score, new_score, on_all[before], on_all[after])
    else:
        crossed = frontiers.of(new).scores(values[before]), frontiers.of(old).scores(values[after])
        change = malmquist(old_score, new_score, *crossed)
    earlier, later = own("variable")
    pure = later / earlier
    parts = {"pure_efficiency_change": pure, "scale_change": change.efficiency_change / pure}
    return pd.DataFrame(asdict(change) | parts, after)


def _means(changes: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Geometric means of the rows that have an index; where periods are years, also for one year."""
    solved = changes[~changes["infeasible"]]
    groups = [solved[key] for key in keys]
    logs = np.log(solved.filter(RATIOS)).groupby(groups)
    means = np.exp(logs.mean()).assign(count=logs.size())
    if changes["to"].dtype.kind in "iu" and changes["to"].between(*_YEARS).all():
        years = (solved["to"] - solved["from"]).groupby(groups).sum()
        means["yearly"] = np.exp(logs["malmquist"].sum() / years)
    return means.reset_index()


def _paths(keys: pd.DataFrame, ratios: pd.DataFrame) -> pd.DataFrame:
    """The product of a place's indices since its first period. It ends at an index that is missing."""
    factors = ratios.reindex(keys.index, fill_value=1).groupby(keys["id"]).cumprod(skipna=False)
    since = keys.groupby("id")["time"].transform("first")
    paths = keys.filter(["id", "name", "time"]).assign(since=since, **factors)
    return paths.iloc[np.argsort(pd.factorize(keys["id"])[0], kind="stable")].reset_index(drop=True)


def _gaps(changes: pd.DataFrame, frontiers: Frontiers) -> list[str]:
    notes = []
    labels = (
        names_of(changes) + " (" + changes["from"].astype("str") + " to " + changes["to"].astype("str") + ")"
    )
    if len(failed := labels[changes["infeasible"]]):
        notes.append(f"No index where a program is infeasible ({len(failed):,}): {listing(failed)}.")
    if len(partly := labels[~changes["infeasible"] & changes.filter(RATIOS).isna().any(axis=1)]):
        notes.append(
            f"An index without all its parts, since a program behind them is infeasible ({len(partly):,}): "
            f"{listing(partly)}."
        )
    keys = frontiers.keys
    partial = keys[keys.groupby("id")["id"].transform("size") < len(frontiers.periods)].drop_duplicates("id")
    if len(partial):
        rule = (
            "Two periods are compared on the frontiers of the places that are in both."
            if frontiers.options.same_places
            else "Where such a place is on the frontier, its absence counts as technical change."
        )
        notes.append(f"Not in every year ({len(partial):,}): {listing(names_of(partial))}. {rule}")
    return notes
