"""What the report of `efficiency` says in sentences."""

import numpy as np

from urbanlab.studies.efficiency.productivity import mean_change, turnover
from urbanlab.studies.efficiency.study import PRICES, Efficiency, count_on_frontier
from urbanlab.tables.periods import in_year, latest

_ROLES = {"inputs": "Inputs", "outputs": "Outputs", "undesirable": "Undesirable outputs"}
_SLACKS = {
    None: "every input that a place could cut and every output that it could improve",
    "input": "every input that a place could cut",
    "output": "every output that a place could improve",
}


def scores(result: Efficiency) -> str:
    last = latest(result.scores)
    constant, variable = last["constant_returns"], last["variable_returns"]
    frontier = "frontier of all periods" if result.pooled else "frontier"
    lacking = last["efficiency"].isna().sum()
    return (
        f"Of {len(last):,} places{in_year(last)}, the {frontier} holds {count_on_frontier(constant):,} under "
        f"constant returns to scale, and {count_on_frontier(variable):,} under variable returns. "
        f"The mean scores are {constant.mean():.3f} and {variable.mean():.3f}."
    ) + (f" The program is infeasible, and there is no score, for {lacking:,} of them." if lacking else "")


def growth(result: Efficiency) -> list[str]:
    """The headline on productivity, if there is an index."""
    by_period, by_place = result.by_period, result.by_place
    if by_period is None or by_place is None or by_period.empty:
        return []
    green = "green " if result.options.named("undesirable") else ""
    return [
        f"From {by_period['from'].iloc[0]} to {by_period['to'].iloc[-1]}, {green}productivity changes by "
        f"{mean_change(by_period)} on average. It rises in {by_place['malmquist'].round(9).gt(1).sum():,} "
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
    judged = f"It is judged by a mix of peers from {peers}, under {options.returns} returns."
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


def index(result: Efficiency) -> str:
    directional = result.model.method == "directional" and result.options.named("undesirable")
    name = f"{'global ' * result.pooled}Malmquist{'–Luenberger' if directional else ''}"
    return (
        f"The {name} index is the product of efficiency change, which is catching up with each period's "
        "frontier, and technical change, which is that frontier's own shift. Above 1 is progress."
    )
