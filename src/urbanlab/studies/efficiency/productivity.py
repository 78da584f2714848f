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
_MATERIAL = 0.01


@dataclass(frozen=True)
class Productivity:
    malmquist: pd.DataFrame
    by_period: pd.DataFrame
    like_for_like: pd.DataFrame | None
    by_place: pd.DataFrame
    paths: pd.DataFrame
    notes: tuple[str, ...]


def productivity(frontiers: Frontiers) -> Productivity:
    """Each row is compared with its place's previous one. Across a gap, only the path uses that index."""
    keys, period, same_places = frontiers.keys, frontiers.period, frontiers.options.same_places
    in_order = pd.Series(np.argsort(period, kind="stable"))
    previous = in_order.groupby(frontiers.place[in_order]).shift()
    links = pd.DataFrame({"before": previous, "after": in_order}).dropna().astype(int)
    consecutive = period[links["after"]] - period[links["before"]] == 1
    changes = _changes(frontiers, links, same_places)
    steps = changes[consecutive].reset_index(drop=True)
    names = steps.filter(["id", "name"]).drop_duplicates("id", keep="last")
    by_period, like_for_like = _means(steps, ["from", "to"]), None
    if not same_places and len(steps) and len(_sometimes_absent(frontiers)):
        like_for_like = _means(_changes(frontiers, links[consecutive], same_places=True), ["from", "to"])
    return Productivity(
        malmquist=steps,
        by_period=by_period,
        like_for_like=like_for_like,
        by_place=names.merge(_means(steps, ["id"])),
        paths=_paths(keys.iloc[in_order], changes[RATIOS[:3]]),
        notes=(*_gaps(changes, frontiers), *turnover(by_period, like_for_like)),
    )


def mean_change(by_period: pd.DataFrame) -> str:
    """The mean index over all places and periods, in words such as "+2.1% a year"."""
    if "yearly" in by_period:
        spans = by_period["count"] * (by_period["to"] - by_period["from"])
        return f"{np.expm1(np.average(np.log(by_period['yearly']), weights=spans)):+.1%} a year"
    mean = np.average(np.log(by_period["malmquist"]), weights=by_period["count"])
    return f"{np.expm1(mean):+.1%}" + " from one period to the next" * (len(by_period) > 1)


def turnover(by_period: pd.DataFrame, like_for_like: pd.DataFrame | None) -> list[str]:
    """What the places that enter or leave do to the means, if it is material."""
    if like_for_like is None:
        return []
    found, alike = (means.set_index("to")[RATIOS[:3]] for means in (by_period, like_for_like))
    gaps = np.log(found / alike).abs().stack().dropna()
    if not gaps.max() > _MATERIAL:
        return []
    cell = to, ratio = gaps.idxmax()
    name = "the index" if ratio == "malmquist" else ratio.replace("_", " ")
    return [
        "Places that enter or leave move the frontier. Like for like (same_places=true), productivity "
        f"changed by {mean_change(like_for_like)}, and {name} into {to} is {alike.loc[cell] - 1:+.1%}, "
        f"not {found.loc[cell] - 1:+.1%}."
    ]


def _changes(frontiers: Frontiers, links: pd.DataFrame, same_places: bool) -> pd.DataFrame:
    """The index and its parts for each link from a row `before` to a row `after`."""
    keys, before, after = frontiers.keys, links["before"], links["after"]
    pairs = links.groupby([frontiers.period[before], frontiers.period[after]]) if len(links) else []
    parts = [
        _change(frontiers, pair["before"].to_numpy(), pair["after"].to_numpy(), same_places)
        for _, pair in tracked(pairs, "Productivity change")
    ]
    columns = RATIOS if frontiers.options.returns == "constant" else RATIOS[:3]
    ratios = (pd.concat(parts) if parts else pd.DataFrame(dtype=float)).reindex(after, columns=columns)
    ends = {"from": keys["time"].array[before], "to": keys["time"].array[after]}
    names = keys.filter(["id", "name"]).iloc[after]
    return names.assign(**ends, **ratios, infeasible=ratios["malmquist"].isna())


def _change(frontiers: Frontiers, before: np.ndarray, after: np.ndarray, same_places: bool) -> pd.DataFrame:
    """The index between the rows `before` and `after`, which are of one period each."""
    options, values = frontiers.options, frontiers.places.values
    old, new = (frontiers.periods[frontiers.period[rows[0]]] for rows in (before, after))
    if same_places:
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
    if len(partial := _sometimes_absent(frontiers)):
        rule = (
            "Two periods are compared on the frontiers of the places that are in both."
            if frontiers.options.same_places
            else "Where such a place is on the frontier, its absence counts as technical change."
        )
        notes.append(f"Not in every year ({len(partial):,}): {listing(partial)}. {rule}")
    return notes


def _sometimes_absent(frontiers: Frontiers) -> pd.Series:
    """The names of the places that some period lacks."""
    rows = np.bincount(frontiers.place)[frontiers.place] < len(frontiers.periods)
    return names_of(frontiers.keys[rows].drop_duplicates("id"))
