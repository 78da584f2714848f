"""What the report of `efficiency` says in sentences."""

import numpy as np

from urbanlab.core.wording import joined, listing
from urbanlab.reports.rounding import Rounding
from urbanlab.studies.efficiency.productivity import mean_change, turnover
from urbanlab.studies.efficiency.study import PRICES, Efficiency, count_on_frontier
from urbanlab.tables.indicators.places import names_of
from urbanlab.tables.periods import in_year, latest

_ROLES = {"inputs": "Inputs", "outputs": "Outputs", "undesirable": "Undesirable outputs"}
_SLACKS = {
    None: "every input that a place could cut and every output that it could improve",
    "input": "every input that a place could cut",
    "output": "every output that a place could improve",
}


def question(result: Efficiency) -> str:
    counting = f", counting {joined(names)}" if (names := result.options.named("undesirable")) else ""
    improved = ", and which improved" * bool(growth(result))
    return f"Which places are efficient{counting}{improved}?"


def scores(result: Efficiency) -> str:
    last = latest(result.scores).sort_values(["rank", "id"], na_position="first")
    names, score = names_of(last), last["efficiency"]
    best, opening = names[~(score < 1)], f"Of {len(last):,} places{in_year(last)}"
    rounding, lacking = Rounding([1]), score.isna().sum()
    standard = "the best practice of all periods" if result.pooled else "best practice"
    if len(best) == len(last):
        said = f"{opening}, all match {standard}."
    else:
        top = f"{len(best):,} {'matches' if len(best) == 1 else 'match'} {standard}: {listing(best)}"
        if best.empty:
            top = (
                f"none matches {standard}, and {names.iloc[0]} comes closest ({rounding.text(score.iloc[0])})"
            )
        said = (
            f"{opening}, {top}. The least efficient is {names.iloc[-1]}, at {rounding.text(score.iloc[-1])} "
            f"where 1 is efficient, and the mean is {score.mean():.3f}."
        )
    return said + f" The program is infeasible, and there is no score, for {lacking:,} of them." * bool(
        lacking
    )


def returns(result: Efficiency) -> str:
    last = latest(result.scores)
    constant, variable = last["constant_returns"], last["variable_returns"]
    return (
        f"The frontier holds {count_on_frontier(constant):,} of these places under constant returns to "
        f"scale, and {count_on_frontier(variable):,} under variable returns. The mean scores are "
        f"{constant.mean():.3f} and {variable.mean():.3f}."
    )


def improvers(result: Efficiency) -> str | None:
    """Who improved most and least, by the mean change of productivity over the periods that a place has."""
    if result.by_place is None or result.by_place.empty:
        return None
    rate, unit = ("yearly", "a year") if "yearly" in result.by_place else ("malmquist", "a period")
    places = result.by_place.sort_values(rate, ascending=False, kind="stable")
    change, most = places[rate].round(9) - 1, int(places["count"].max())
    if change.nunique() == 1:
        return f"Productivity changed by {change.iloc[0]:+.1%} {unit} in every place that could be followed."
    parts = [
        f", over only {count} of the {most} steps between periods" * (count < most)
        for count in places["count"].tolist()
    ]
    said = [
        f"{name} ({size:+.1%} {unit}{part})"
        for name, size, part in zip(names_of(places), change, parts, strict=True)
    ]
    risen = int(change.gt(0).sum())
    if not risen:
        return f"Productivity improved nowhere. {said[0]} did best, and {said[-1]} worst."
    following = f", followed by {joined(said[1 : min(risen, 3, len(said) - 1)])}" * (
        min(risen, len(said) - 1) > 1
    )
    last = (
        "declined most" if change.iloc[-1] < 0 else "improved least" if change.iloc[-1] > 0 else "stood still"
    )
    return f"{said[0]} improved its productivity most{following}. {said[-1]} {last}."


def growth(result: Efficiency) -> list[str]:
    """The headline on productivity, if there is an index."""
    by_period, by_place = result.by_period, result.by_place
    if by_period is None or by_place is None or by_period.empty:
        return []
    green = "green " if result.options.named("undesirable") else ""
    return [
        f"From {by_period['from'].iloc[0]} to {by_period['to'].iloc[-1]}, {green}productivity changed by "
        f"{mean_change(by_period)} on average. It rose in {by_place['malmquist'].round(9).gt(1).sum():,} "
        f"of {len(by_place):,} places. {PRICES}",
        *turnover(by_period, result.like_for_like),
    ]


def method(result: Efficiency) -> str:
    model, options, names = result.model, result.options, np.array(result.system.names)
    columns = [f"{_ROLES[role]}: {', '.join(names[mask])}." for role, mask in result.system.groups.items()]
    if model.slacks_based:
        meaning = f"The slacks-based measure counts {_SLACKS[model.orientation]}, each as a share of its own."
    elif model.orientation == "input":
        meaning = "A place that scores 0.8 could do with 80% of its inputs."
    elif options.named("undesirable"):
        meaning = (
            "A place that scores 0.8 could make 25% more of its outputs and 25% less of the undesirable."
        )
    else:
        meaning = "A place that scores 0.8 makes 80% of the outputs that it could."
    if model.method == "super_sbm":
        meaning += " A place on the frontier is scored against the others, at 1 or more."
    peers = "all periods" if result.pooled else "the same period" if result.system.time else "the table"
    judged = f"Each place is judged against a mix of peers from {peers}, under {options.returns} returns."
    if options.bootstrap:
        judged += (
            f" The corrected score and its nominal {options.coverage:.0%} interval come from "
            f"{options.bootstrap:,} draws of Simar and Wilson's bootstrap. They lie below the score, which "
            "is biased upward. In simulations such intervals hold the truth less often than that, most of "
            "all with many columns."
        )
    elif model.method == "radial":
        judged += " For intervals, add bootstrap=2000."
    return " ".join([*columns, meaning, judged])


def index_name(result: Efficiency) -> str:
    directional = result.model.method == "directional" and result.options.named("undesirable")
    return f"{'global ' * result.pooled}Malmquist{'–Luenberger' if directional else ''}"
