"""The methods paragraph of `efficiency`."""

import numpy as np

from urbanlab.core.wording import counted, joined
from urbanlab.reports.methods import cite, software
from urbanlab.studies.efficiency.study import Efficiency
from urbanlab.studies.efficiency.wording import index_name
from urbanlab.studies.geography.methods import geography_methods

_ROLES = {"inputs": "input", "outputs": "output", "undesirable": "undesirable output"}


def efficiency_methods(result: Efficiency) -> list[str | None]:
    options, scores, names = result.options, result.scores, np.array(result.system.names)
    several = result.malmquist is not None
    when = (
        f" from {scores['time'].min()} to {scores['time'].max()} ({len(scores):,} complete observations)"
        if several
        else ""
    )
    columns = joined(
        f"{joined(names[mask])} as {_ROLES[role]}{'s' * (int(mask.sum()) > 1)}"
        for role, mask in result.system.groups.items()
    )
    frontier = (
        ", against one frontier of all periods"
        if result.pooled
        else ", against each period's own frontier" * several
    )
    random = options.bootstrap or result.spatial.boundaries
    return [
        f"We measured the efficiency of {counted(scores['id'].nunique(), 'place')}{when} by data "
        f"envelopment analysis, with {columns}.",
        f"We used {_model(result)}, under {options.returns} returns to scale{frontier}.",
        "Scale efficiency was the score under constant returns over that under variable returns.",
        f"Bias-corrected scores and nominal {options.coverage:.0%} intervals came from "
        f"{options.bootstrap:,} draws "
        f"of the smoothed bootstrap {cite('simar1998')}." * bool(options.bootstrap),
        _index(result),
        *geography_methods(result.spatial),
        software(options.seed if random else None),
    ]


def _model(result: Efficiency) -> str:
    model, green = result.model, bool(result.options.named("undesirable"))
    if model.method == "directional":
        return f"a directional distance function in the outputs {cite('chung1997')}"
    oriented = f"{model.orientation or 'non'}-oriented"
    if model.method == "radial":
        return (
            f"the {oriented} radial model "
            f"{cite('charnes1978' if result.returns == 'constant' else 'banker1984')}"
        )
    beyond = model.method == "super_sbm"
    works = ["tone2001", *["tone2002"] * beyond, *["tone2003"] * green]
    return f"the {oriented} {'super-efficiency ' * beyond}slacks-based measure {cite(*works)}"


def _index(result: Efficiency) -> str | None:
    if result.by_period is None or result.by_period.empty:
        return None
    name = index_name(result)
    luenberger = name.endswith("Luenberger")
    work = (
        ("oh2010" if luenberger else "pastor2005")
        if result.pooled
        else ("chung1997" if luenberger else "fare1994")
    )
    same = ", on the places that are in both periods" * result.options.same_places
    return (
        f"Productivity change between consecutive periods was the {name} index {cite(work)}{same}, split "
        "into efficiency change and technical change, and averaged by geometric means."
    )
