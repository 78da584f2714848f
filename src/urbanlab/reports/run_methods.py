"""The methods paragraph of a run, from its config and from what `metrics.json` says that it really did."""

from collections.abc import Mapping
from typing import Any

from urbanlab.core.wording import counted, joined
from urbanlab.reports.methods import SIMULATED_DATA, cite, software
from urbanlab.reports.model_methods import kind_of, model_sentence, training_sentence
from urbanlab.reports.scores import of_buildings, predicts, scored_side
from urbanlab.reports.testing_methods import forecast_testing, interval_sentence, second_score, split_sentence
from urbanlab.runs.results.parts import PARTS
from urbanlab.tables.dataset import SIMULATED

Entries = Mapping[str, Any]

_SCALINGS = {
    "log": "log-transformed and standardised",
    "standard": "standardised",
    "minmax": "min-max scaled",
}


def run_methods(config: Entries, metrics: Entries, about: Entries) -> list[str | None]:
    """`about` is the run's `data.json`. Of a run that recorded no `design`, less is said."""
    design, model = metrics.get("design"), config["model"]
    body: list[str | None]
    if not design:
        body = [data_sentence(metrics, about), model_sentence(model, about)]
    elif "forecast" in metrics:
        body = [*_forecasting(model, metrics, about), *forecast_testing(metrics)]
    else:
        body = [
            data_sentence(metrics, about),
            _venues(about["extra"], about["target"]),
            split_sentence(config["split"], metrics, about),
            *_inputs(model, metrics, about),
            model_sentence(model, about, design["finer_levels"]),
            training_sentence(model, metrics["epochs"], design["stopped"]),
            *_calibration(metrics),
            *_alternatives(metrics),
            second_score(metrics),
        ]
    return [
        SIMULATED_DATA if metrics["source"] == SIMULATED else None,
        *body,
        interval_sentence(metrics),
        _residuals(metrics),
        _importance(design["importance"]) if design else None,
        software(metrics["seed"], metrics["versions"]["urbanlab"]),
    ]


def data_sentence(metrics: Entries, about: Entries) -> str:
    design, classes = metrics.get("design"), about["classes"]
    if not design:
        return f"We analysed {about['name']}."
    places = counted(design["places"], "building" if of_buildings(metrics) else "place")
    if "forecast" in metrics:
        return (
            f"We forecast {about['target']} {horizon_of(metrics['forecast'])} ahead for {places}, "
            f"from {about['name']}."
        )
    if design["rows"] != design["places"]:
        periods = f" in {len(about['periods']):,} periods" * (len(about["periods"]) > 1)
        places = f"{design['rows']:,} observations of {places}{periods}"
    if not predicts(metrics):
        return f"We analysed {places}, from {about['name']}."
    target = about["target"]
    if about["extra"].get("event"):
        target = "the presence of a venue" if target == "venue" else f"the presence of {target}"
    elif about["cuts"]:
        cuts = joined(f"{cut:.6g}" for cut in about["cuts"])
        target += f", cut into {len(classes)} levels at {cuts},"
    elif classes:
        target += f" ({len(classes)} {'ordered levels' if about['ordered'] else 'classes'})"
    return f"We predicted {target} for {places}, from {about['name']}."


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
    inputs = counted(design["indicators"], "attribute" if of_buildings(metrics) else "indicator")
    inputs += f" ({joined(groups)})" if (groups := about["extra"].get("groups")) else ""
    near = (
        ", and features of each place's nearest training places, never its own target" * design["neighbours"]
    )
    steps = ["filled with the median where missing"] * design["gaps"]
    if scaled := [_SCALINGS[kind] for kind in design["scaling"] if kind != "none"]:
        steps.append(
            scaled[0] if len(scaled) == 1 else f"entered {joined(f'once {each}' for each in scaled)}"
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
    inputs = "the footprint's area alone" if of_buildings(metrics) else "the same inputs"
    past = ", and with extrapolations of each place's past" * (f"{side}_baselines" in metrics)
    return [
        f"We compared the model with a linear model of {inputs}{past}."
        if f"{side}_rival" in metrics
        else None,
        f"A separate model was fitted for each of {joined(kinds)}." if kinds else None,
    ]


def _venues(city: Entries, target: str | None) -> str | None:
    if not (city.get("event") and target == "venue"):
        return None
    snap = city["venue_rule"]["snap"]
    outside = f", or else to the nearest within {snap:g} m" if snap else ""
    return f"Each venue was assigned to the footprint that held it{outside}."


def _importance(attribution: str | None) -> str | None:
    ways = {
        "shap": f"SHAP values {cite('lundberg2020')}",
        "gradients": f"integrated gradients {cite('sundararajan2017')}",
        "occlusion": "setting each in turn to its median",
    }
    return attribution and f"The inputs' importance was measured by {ways[attribution]}."


def _residuals(metrics: Entries) -> str | None:
    if metrics.get("residuals", {}).get("morans_i") is None:
        return None
    return f"Held-out residuals were tested for spatial autocorrelation by Moran's I {cite('moran1950')}."
