"""What a methods paragraph says of how a model was tested: the split, the origins and the intervals."""

from collections.abc import Mapping
from typing import Any

from urbanlab.core.wording import counted, joined
from urbanlab.methods.evaluation.resampling import DRAWS
from urbanlab.reports.methods import cite
from urbanlab.reports.scores import SIDES, of_buildings, scored_side

Entries = Mapping[str, Any]


def split_sentence(plan: Entries, metrics: Entries, about: Entries) -> str:
    design, kind, blocks = metrics["design"], plan["kind"], about["extra"].get("blocks")
    if not design["sides"]["val"] and not design["sides"]["test"]:
        return "Every row was used for training, and none was held out."
    regional = metrics.get("regions", {}).get("tested")
    given = design["given_folds"] and kind not in ("all", "future") and not regional
    if given:
        how = (
            f"as given in the column {plan['column']}" if plan.get("column") else "as supplied with the data"
        )
    elif kind == "paper":
        how = "at random, whatever their place"
    elif regional or blocks:
        units = f"spatial blocks of {blocks['side']:g} m" if blocks else _regions(metrics)
        how = f"by drawing whole {units} at random {cite('roberts2017')}"
    else:
        how = "by drawing whole places at random"

    sides = joined(f"{count:,} {SIDES[side]}" for side, count in design["sides"].items() if count) + " rows"
    if design["folds"] > 1:
        inner = ", and validation rows held out of each training set" if design["sides"]["val"] else ""
        sentences = [f"We used {design['folds']}-fold cross-validation, with the folds made {how}{inner}."]
    elif kind == "future":
        last = "period" if plan["periods"] == 1 else f"{plan['periods']} periods"
        sentences = [f"The last {last} made the test set, which gave {sides}."]
    else:
        sentences = [f"The data were split into {sides}, {how}."]
    if kind == "paper":
        leaks = [f"{share:.1%} had their {_leaked(name, blocks)}" for name, share in metrics["leak"].items()]
        sentences.append(f"Of the test rows, {joined(leaks)} in training.")
    elif blocks and blocks["buffer"]:
        sentences.append(
            f"A buffer of {blocks['buffer']:g} m kept held-out buildings apart from training ones."
        )
    sentences += ["No rows were kept for testing."] * (not design["sides"]["test"])
    sentences += ["The final model was then fitted again on all rows."] * design["refit"]
    sentences += [f"The split's seed was {plan['seed']}."] * (not given)
    return " ".join(sentences)


def interval_sentence(metrics: Entries) -> str | None:
    side = scored_side(metrics)
    ends = metrics.get(f"{side}_intervals", {}).values()
    if side is None or all(None in pair for pair in ends):
        return None
    units = counted(metrics[f"{side}_size"]["places"], f"{SIDES[side]} {unit_of(metrics)}")
    return f"The scores' 95% intervals came from {bootstrap_over(units)}."


def unit_of(metrics: Entries) -> str:
    """What the intervals resample."""
    if of_buildings(metrics):
        return "block"
    return "region" if metrics.get("regions", {}).get("tested") else "place"


def bootstrap_over(units: str) -> str:
    return (
        f"{DRAWS:,} draws of a Bayesian bootstrap {cite('rubin1981')} over the {units}, adjusted for small "
        "samples"
    )


def forecast_testing(metrics: Entries) -> list[str | None]:
    origins, side = metrics["forecast"]["origins"], scored_side(metrics)
    if not origins or side is None:
        return ["The panel's forecasts were not tested."]
    span = " to ".join(dict.fromkeys(str(origins[at]["origin"]) for at in (0, -1)))
    verb = "tested" if side == "test" else "validated, and not tested,"
    return [
        f"Forecasts were {verb} at {counted(len(origins), 'rolling origin')} ({span}), each using only the "
        f"data up to its origin {cite('tashman2000')}, against the last value, each place's own drift, the "
        "common growth, and the same method with a ridge regression as its model."
    ]


def second_score(metrics: Entries) -> str | None:
    if "test_places" in metrics:
        return "A further fit, with random places held out, gave the score among known places."
    if "test_regions" not in metrics or metrics["regions"]["tested"]:
        return None
    held = (
        f"{metrics['test_regions_size']['places']:,} of the {metrics['regions']['count']:,} "
        f"{_regions(metrics)}"
    )
    return (
        f"For the score in new regions, {held} were each predicted by a fit without them "
        f"{cite('roberts2017')}."
    )


def _regions(metrics: Entries) -> str:
    return (
        f"regions of the column {column}" if (column := metrics["regions"]["column"]) else "blocks of the map"
    )


def _leaked(name: str, blocks: Entries | None) -> str:
    return "mirror twin" if name == "twin" else "block" if blocks else "place"
