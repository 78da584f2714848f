"""What the reports of `grade` and `typology` say of filling, scaling and weighting."""

from typing import Protocol

import pandas as pd

from urbanlab.core.wording import counted, joined
from urbanlab.methods.ranking.scaling import FEWEST_TO_SQUEEZE, TAIL
from urbanlab.reports.methods import cite
from urbanlab.studies.scaled import ScalingOptions
from urbanlab.tables.indicators.system import IndicatorSystem

WEIGHTS_CAPTION = (
    "For a benefit more is better, and for a cost less. The basis says where the weight came from, and the "
    "last column how many missing values were filled in."
)


class Weighted(Protocol):
    @property
    def system(self) -> IndicatorSystem: ...
    @property
    def options(self) -> ScalingOptions: ...
    @property
    def weights(self) -> pd.DataFrame: ...
    @property
    def filled(self) -> pd.DataFrame: ...
    @property
    def left_out(self) -> pd.DataFrame: ...


def indicators_of(system: IndicatorSystem) -> str:
    groups = f" in {len(system.groups)} groups" * (len(system.groups) > 1)
    return counted(len(system.names), "indicator") + groups


def preparation(result: Weighted, rows: int, scale: str = "min-max scaled") -> list[str | None]:
    """`rows` were scaled together."""
    system, filled = result.system, result.filled["basis"].value_counts()
    rules = {"own series": "from the place's own series", "median": "with the indicator's median"}
    fills = joined(
        f"{counted(filled[basis], 'missing value')} {rule}"
        for basis, rule in rules.items()
        if basis in filled
    )
    unit = "observation" if system.time else "place"
    costs = sum(indicator.direction == "cost" for indicator in system.indicators)
    ranges = sum(bool(indicator.best) for indicator in system.indicators)
    steps = [
        f"Indicators were {scale}{' over all periods together' * bool(system.time)}",
        f"with {costs} reversed because less is better" * bool(costs),
        f"with {ranges} taken as the distance from a best range" * bool(ranges),
        f"after compressing any overlong tail (the outer {TAIL:.0%} of values) without changing their order"
        * (result.options.outliers == "squeeze" and rows >= FEWEST_TO_SQUEEZE),
    ]
    return [
        f"We left out {counted(len(result.left_out), unit)} for lack of data." * bool(len(result.left_out)),
        f"We filled {fills}." if fills else None,
        ", ".join(filter(None, steps)) + ".",
        _weighting(result),
    ]


def _weighting(result: Weighted) -> str:
    rule = {
        "equal": "equal",
        "entropy": "set by the entropy method",
        "critic": f"set by the CRITIC method {cite('diakoulaki1995')}",
    }[result.options.weighting]
    given = int(result.weights["basis"].eq("given").sum())
    within = " within groups, and the groups' weights were set in advance" * bool(result.system.group_weights)
    if given == len(result.weights):
        return "The weights were set in advance."
    if given:
        return (
            f"The weights of {counted(given, 'indicator')} were set in advance, and the rest were "
            f"{rule}{within}."
        )
    return f"The weights were {rule}{within}."
