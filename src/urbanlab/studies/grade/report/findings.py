"""Who leads, who trails and who has gained, in plain words."""

import pandas as pd

from urbanlab.core.wording import counted, joined, listing
from urbanlab.reports.rounding import Rounding
from urbanlab.tables.indicators.places import names_of
from urbanlab.tables.periods import in_year

CONSTANT_PRICES = "Across years, money must be in constant prices, or inflation counts as progress."
_RUNNERS_UP = 2


def leaders(scores: pd.DataFrame, rounding: Rounding) -> str:
    """`scores` are those of one period, best first."""
    names, rank = names_of(scores), scores["rank"]
    best, worst = (rounding.text(score) for score in scores["closeness"].iloc[[0, -1]])
    opening = f"Of {len(scores):,} places{in_year(scores)}"
    if rank.max() == 1:
        return (
            f"{opening}, none leads: every one scores {best}."
            if len(scores) > 1
            else f"{names.iloc[0]} is the only place{in_year(scores)}, and scores {best}."
        )
    first, last, between = names[rank == 1], names[rank == rank.max()], rank[(rank > 1) & (rank < rank.max())]
    following = names.loc[between.index[between.rank(method="max") <= _RUNNERS_UP]]
    ahead = f", followed by {joined(following)}" if len(following) else ""
    return (
        f"{opening}, {_named(first)} {'leads' if len(first) == 1 else 'lead'} with a score of {best} out of "
        f"1{ahead}. {_named(last)} {'comes' if len(last) == 1 else 'come'} last, with {worst}."
    )


def grade_counts(scores: pd.DataFrame) -> str:
    counts = scores["grade"].value_counts().sort_index()
    each = joined(f"{count:,} in grade {grade}" for grade, count in counts.items())
    return f"Places by grade, where 1 is the best: {each}."


def doubts(scores: pd.DataFrame, outliers: pd.DataFrame) -> list[str]:
    """A warning, where a place that the lead names may owe its rank to a misprint."""
    keys = [key for key in ("id", "time") if key in scores]
    ends = scores[scores["rank"].isin([1, scores["rank"].max()])]
    wild = outliers.merge(ends[keys], on=keys)
    if wild.empty:
        return []
    cells = listing(wild["indicator"] + " of " + names_of(wild))
    return [f"That may rest on a misprint, so check what lies far from all other places: {cells}."]


def firmness(scores: pd.DataFrame, sensitivity: pd.DataFrame) -> str:
    others, leader = sensitivity.iloc[1:], scores.iloc[0]
    best, worst = leader["rank_best"], leader["rank_worst"]
    held = "stays first" if worst == 1 else f"could rank from {best:,} to {worst:,}"
    return (
        f"Under other weights, {names_of(scores).iloc[0]} {held}. With {counted(len(others), 'other way')} "
        f"of scoring and weighting, places move by up to {others['mean_rank_shift'].max():.1f} ranks on "
        "average."
    )


def gains(paths: pd.DataFrame) -> str:
    """From each place's first period to its last."""
    changed = paths.dropna(subset="change").sort_values("change", ascending=False, kind="stable")
    if changed.empty:
        return CONSTANT_PRICES
    names, change = names_of(changed).tolist(), changed["change"].round(9)
    risen = f"The score has risen in {change.gt(0).sum():,} of {counted(len(change), 'place')}"
    top = f", most in {names[0]} ({change.iloc[0]:+.3f})" if change.iloc[0] > 0 else ""
    bottom = f" It has fallen most in {names[-1]} ({change.iloc[-1]:+.3f})." if change.iloc[-1] < 0 else ""
    return f"{risen}{top}.{bottom} {CONSTANT_PRICES}"


def _named(names: pd.Series) -> str:
    return joined(names) if len(names) <= 8 else listing(names)
