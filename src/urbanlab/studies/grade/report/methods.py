"""The methods paragraph of `grade`."""

from urbanlab.core.wording import counted, joined
from urbanlab.methods.ranking.closeness import RATIOS
from urbanlab.reports.methods import cite, software
from urbanlab.studies.geography.methods import geography_methods
from urbanlab.studies.grade.study import Grading
from urbanlab.studies.scaled_methods import indicators_of, preparation


def grade_methods(result: Grading) -> list[str | None]:
    options, scores = result.options, result.scores
    periods = scores["time"].nunique() if "time" in scores else 1
    when = f" in {periods} periods ({scores['time'].min()} to {scores['time'].max()})" if periods > 1 else ""
    cuts = f"at {joined(f'{cut:g}' for cut in options.cuts)}" if options.cuts else "at its quintiles"
    return [
        f"We ranked {counted(scores['id'].nunique(), 'place')}{when} on {indicators_of(result.system)}.",
        *preparation(result, len(scores), "min-max scaled" + " for the weights" * (options.method == RATIOS)),
        f"The score was {_score(options.method)}, and was cut into {len(result.cuts) + 1} grades {cuts}.",
        _doubt(result),
        "Obstacle degrees were the indicators' shares of a place's weighted gap to the best.",
        "Coupling and coordination degrees were computed from the groups' scores."
        * (result.coordination is not None),
        _standards(result),
        _screening(result),
        *geography_methods(result.spatial),
        software(options.seed),
    ]


def _score(method: str) -> str:
    if method == "weighted_sum":
        return "the weighted mean of the scaled indicators"
    if method == "topsis":
        return f"the relative closeness of TOPSIS {cite('hwang1981')}"
    values = "ratios of the raw values" if method == RATIOS else "the scaled indicators"
    return f"the relative closeness of set pair analysis {cite('zhao2000')}, on {values}"


def _doubt(result: Grading) -> str:
    options, everything = result.options, result.options.rank_doubt == "all"
    varied = [
        f"moved each weight by up to {options.weight_spread:.0%}" * bool(options.weight_spread),
        f"dropped each indicator with a probability of {options.drop_chance:g}" * bool(options.drop_chance),
        f"went through {len(result.sensitivity)} combinations of score and weighting" * everything,
        "redrew the filled values" * (everything and len(result.filled) > 0),
    ]
    if not any(varied):
        return ""
    return (
        f"The {options.rank_level:.0%} intervals of the ranks came from "
        f"{counted(options.rank_draws, 'Monte Carlo draw')} {cite('saisana2005')} that "
        f"{joined(filter(None, varied))}."
    )


def _standards(result: Grading) -> str | None:
    if result.standards is None:
        return None
    options = result.options
    unit = ", with rows scaled to unit length" * options.pnn_unit_length
    tested = (
        f" Its stability was tested on {options.stability_sets:,} sets of {options.stability_draws:,} "
        "simulated places."
    )
    return (
        f"Places were also graded against standards by their worst indicator, by set pair analysis "
        f"{cite('zhao2000')} at a confidence of {options.confidence:g}, and by a probabilistic neural "
        f"network {cite('specht1990')} trained on places simulated within each grade"
        f"{unit}.{tested if result.stability else ''}"
    )


def _screening(result: Grading) -> str | None:
    if result.screening is None:
        return None
    form, _, network = result.options.screen_by.partition("_")
    if network:
        name = (
            f"a general regression neural network {cite('specht1991')}"
            if network == "grnn"
            else "a back-propagation network"
        )
        order = f"{'improved ' * (form == 'miv')}mean impact values in {name}"
    else:
        order = "forward selection" if form == "forward" else "their weights"
    return (
        f"Indicators were screened by {order}, for a rank correlation of {result.options.screening_target:g} "
        "with the full ranking, and the choice was checked on held-out places."
    )
