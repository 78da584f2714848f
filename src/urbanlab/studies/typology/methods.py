"""The methods paragraph of `typology`."""

from urbanlab.core.wording import counted, joined
from urbanlab.reports.methods import cite, software
from urbanlab.studies.geography.methods import geography_methods
from urbanlab.studies.scaled_methods import indicators_of, preparation
from urbanlab.studies.typology.search import FINALISTS
from urbanlab.studies.typology.study import Typology


def typology_methods(result: Typology) -> list[str | None]:
    options, metrics = result.options, result.metrics
    unit, typed = "observation" if result.system.time else "place", int(metrics["typed"])
    chosen = None
    if options.before:
        by = f" by more than {options.threshold:.1%}" * bool(options.threshold)
        chosen = (
            f"Of {counted(len(result.types), unit)}, {result.types['shrinking'].sum():,} were shrinking, "
            f"in that {options.after} was below {options.before}{by}."
        )
    return [
        chosen,
        f"We classified {counted(typed, 'shrinking ' * bool(chosen) + unit)} on "
        f"{indicators_of(result.system)}.",
        *preparation(result, typed),
        f"The types were the units of a {options.grid} {options.lattice} self-organising map "
        f"{cite('kohonen1982')}, trained on the weighted indicators by the {options.rule} rule.",
        _starts(options.consensus, int(metrics["starts"])),
        _comparison(result),
        *geography_methods(result.spatial),
        software(options.seed),
    ]


def voters(consensus: bool, starts: int) -> str:
    """The maps that stability is a share of."""
    if consensus and starts > FINALISTS:
        return f"the best maps of {FINALISTS} heats among {starts:,} random starts"
    return f"the maps from {min(starts, FINALISTS)} random starts"


def _starts(consensus: bool, starts: int) -> str:
    if starts == 1:
        return "The map had one random start."
    stability = "a place's stability was the share of {} that gave it its type"
    if consensus:
        return f"They were the consensus of {voters(True, starts)}, and {stability.format('those maps')}."
    return f"They came from one random start, and {stability.format(voters(False, starts))}."


def _comparison(result: Typology) -> str | None:
    sizes = result.sizes
    if sizes.empty or sizes["silhouette"].isna().all():
        return None
    others = joined(sizes.loc[~sizes["chosen"], "map"])
    rivals = f"k-means and with maps of {others}" if others else "k-means"
    return f"The map was compared with {rivals} by the silhouette {cite('rousseeuw1987')}."
