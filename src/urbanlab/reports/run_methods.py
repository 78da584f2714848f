"""The methods paragraph of a run, from its config and from what `metrics.json` says that it really did."""

from collections.abc import Mapping
from typing import Any

from urbanlab.core.wording import counted, joined
from urbanlab.methods.evaluation.resampling import DRAWS
from urbanlab.reports.methods import SIMULATED_DATA, cite, software
from urbanlab.reports.model_methods import kind_of, model_sentence, training_sentence
from urbanlab.reports.scores import SIDES, predicts, scored_side
from urbanlab.runs.results.parts import PARTS
from urbanlab.tables.dataset import SIMULATED

Entries = Mapping[str, Any]

_SCALINGS = {
    "log": "log-transformed and standardised",
    "standard": "standardised",
    "minmax": "min-max scaled",
}
_IMPORTANCE = {
    "shap": lambda: f"SHAP values {cite('lundberg2020')}",
    "gradients": lambda: f"integrated gradients {cite('sundararajan2017')}",
    "occlusion": lambda: "setting each in turn to its median",
}


def run_methods(config: Entries, metrics: Entries, about: Entries) -> list[str | None]:
    """`about` is the run's `data.json`. Of a run that recorded no `design`, less is said."""
    design, model = metrics.get("design"), config["model"]
    if not design:
        body = [data_sentence(metrics, about), model_sentence(model, about)]
    elif "forecast" in metrics:
        body = [*_forecasting(model, metrics, about), *forecast_testing(metrics)]
    else:
        body = [
            data_sentence(metrics, about),
            split_sentence(config["split"], metrics, about),
            *_inputs(model, metrics, about),
            model_sentence(model, about, design["finer_levels"]),
            training_sentence(model, metrics["epochs"], design["stopped"]),
            *_calibration(metrics),
            *_alternatives(metrics),
            _second_score(metrics),
        ]
    return [
        SIMULATED_DATA if metrics["source"] == SIMULATED else None,
        *body,
        interval_sentence(metrics),
        _residuals(metrics),
        design
        and design["importance"]
        and f"The inputs' importance was measured by {_IMPORTANCE[design['importance']]()}.",
        software(metrics["seed"], metrics["versions"]["urbanlab"]),
    ]


def data_sentence(metrics: Entries, about: Entries) -> str:
    design, classes = metrics.get("design"), about["classes"]
    if not design:
        return f"We analysed {about['name']}."
    places = counted(design["places"], "building" if _of_buildings(metrics) else "place")
    if "forecast" in metrics:
        return (
            f"We forecast {about['target']} {horizon_of(metrics['forecast'])} ahead for {places} "
            f"({about['name']})."
        )
    if design["rows"] != design["places"]:
        periods = f" in {len(about['periods']):,} periods" * (len(about["periods"]) > 1)
        places = f"{design['rows']:,} observations of {places}{periods}"
    if not predicts(metrics):
        return f"We analysed {places} ({about['name']})."
    target = about["target"]
    if about["extra"].get("event"):
        target = "the presence of a venue" if target == "venue" else f"the presence of {target}"
    elif about["cuts"]:
        cuts = joined(f"{cut:.6g}" for cut in about["cuts"])
        target += f", cut into {len(classes)} levels at {cuts},"
    elif classes:
        target += f" ({len(classes)} {'ordered levels' if about['ordered'] else 'classes'})"
    return f"We predicted {target} for {places} ({about['name']})."


def split_sentence(plan: Entries, metrics: Entries, about: Entries) -> str:
    design, kind, blocks = metrics["design"], plan["kind"], about["extra"].get("blocks")
    names = {"train": "training", "val": "validation", "test": "test"}
    sides = joined(f"{count:,} {names[side]}" for side, count in design["sides"].items() if count) + " rows"
    whole = (
        f"whole spatial blocks of {blocks['side']:g} m {cite('roberts2017')}" if blocks else "whole places"
    )
    seed = f"(split seed {plan['seed']})"
    if metrics.get("regions", {}).get("tested"):
        whole = f"whole {_regions(metrics)} {cite('roberts2017')}"
    elif design["given_folds"] and kind not in ("all", "future"):
        whole = None
    given = f"as given in the column {plan['column']}" if plan.get("column") else "as published"
    apart = ""
    if blocks and blocks["buffer"] and kind != "paper":
        apart = f" A buffer of {blocks['buffer']:g} m kept held-out buildings apart from training ones."
    if design["folds"] > 1:
        folds = f"folds of {whole} {seed}" if whole else f"folds {given}"
        inner = ", and validation rows held out of each training set" * bool(design["sides"]["val"])
        return f"We used {design['folds']}-fold cross-validation, with {folds}{inner}.{apart}"
    if kind == "future":
        last = "period" if plan["periods"] == 1 else f"{plan['periods']} periods"
        return f"The last {last} made the test set, which gave {sides} {seed}."
    if kind == "paper":
        how = f"at random, whatever their place {seed}" if whole else given
        leaks = [f"{share:.1%} had their {_leaked(name, blocks)}" for name, share in metrics["leak"].items()]
        return f"The rows were split {how}, into {sides}; of the test rows, {joined(leaks)} in training."
    if not design["sides"]["val"] and not design["sides"]["test"]:
        return "Every row was used for training, and none was held out."
    split = f"by drawing {whole} at random {seed}" if whole else given
    untested = " No rows were kept for testing." * (not design["sides"]["test"])
    refit = " The final model was then fitted again on all rows." * design["refit"]
    return f"The data were split into {sides}, {split}.{apart}{untested}{refit}"


def interval_sentence(metrics: Entries) -> str | None:
    side = scored_side(metrics)
    ends = metrics.get(f"{side}_intervals", {}).values()
    if side is None or all(None in pair for pair in ends):
        return None
    units = counted(metrics[f"{side}_size"]["places"], f"{SIDES[side]} {unit_of(metrics)}")
    return f"The scores' 95% intervals came from {bootstrap_over(units)}."


def unit_of(metrics: Entries) -> str:
    """What the intervals resample."""
    return (
        "block"
        if _of_buildings(metrics)
        else "region"
        if metrics.get("regions", {}).get("tested")
        else "place"
    )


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


def _forecasting(model: Entries, metrics: Entries, about: Entries) -> list[str | None]:
    ranged = metrics.get(f"{scored_side(metrics)}_coverage", {}).get("reached") is not None
    return [
        data_sentence(metrics, about),
        "A forecast was the common trend of all places plus the place's departure from it, which was a "
        "weighted mean of a model's prediction and of simple extrapolations, with weights chosen on "
        "earlier origins.",
        model_sentence(model, about),
        f"The 90% prediction intervals were conformal {cite('lei2018')}, from the errors at earlier origins."
        * ranged,
    ]


def horizon_of(summary: Entries) -> str:
    """As in `10 years`, for two steps of `5 years`."""
    count, _, unit = summary["step"].partition(" ")
    return counted(summary["horizon"] * int(count.replace(",", "")), unit.removesuffix("s"))


def _inputs(model: Entries, metrics: Entries, about: Entries) -> list[str | None]:
    design = metrics["design"]
    if kind_of(model) == "MobileNet64":
        return []
    inputs = counted(design["indicators"], "attribute" if _of_buildings(metrics) else "indicator")
    near = (
        ", and features of each place's nearest training places, never its own target" * design["neighbours"]
    )
    steps = ["filled with the median where missing"] * design["gaps"]
    steps += (
        [" or ".join(scaled)] if (scaled := [_SCALINGS[k] for k in design["scaling"] if k != "none"]) else []
    )
    return [
        f"The inputs were {inputs}{near}.",
        f"Using only the training rows, numeric inputs were {', and '.join(steps)}." if steps else None,
        metrics["left_out"] and f"We left out {joined(metrics['left_out'])} for giving the target away.",
    ]


def _calibration(metrics: Entries) -> list[str | None]:
    design = metrics["design"]
    back = f", and transformed back with a smearing correction {cite('duan1983')}" * design["smearing"]
    return [
        design["log_target"] and f"The target was fitted on an inverse hyperbolic sine scale{back}.",
        design["temperature"] and f"Probabilities were calibrated by temperature scaling {cite('guo2017')}.",
        None
        if metrics["threshold"] is None
        else "The decision threshold maximised F1 on the validation rows.",
    ]


def _alternatives(metrics: Entries) -> list[str | None]:
    side, kinds = scored_side(metrics), list(metrics.get(PARTS, ()))
    inputs = "the footprint's area alone" if _of_buildings(metrics) else "the same inputs"
    past = ", and with extrapolations of each place's past" * (f"{side}_baselines" in metrics)
    return [
        f"We compared the model with a linear model of {inputs}{past}."
        if f"{side}_rival" in metrics
        else None,
        f"A separate model was fitted for each of {joined(kinds)}." if kinds else None,
    ]


def _second_score(metrics: Entries) -> str | None:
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


def _residuals(metrics: Entries) -> str | None:
    if metrics.get("residuals", {}).get("morans_i") is None:
        return None
    return f"Held-out residuals were tested for spatial autocorrelation by Moran's I {cite('moran1950')}."


def _regions(metrics: Entries) -> str:
    return f"regions ({column})" if (column := metrics["regions"]["column"]) else "blocks of the map"


def _leaked(name: str, blocks: Entries | None) -> str:
    return "mirror twin" if name == "twin" else "block" if blocks else "place"


def _of_buildings(metrics: Entries) -> bool:
    return "buildings" in metrics.get("sections", ())
