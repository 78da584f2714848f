"""Folders of format 1, read as today's."""

from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from urbanlab.config import choices, node
from urbanlab.core.files import read_json

_PLACES = {"land_uses": "urbanlab.data.city.Buildings", "edges": "urbanlab.data.standards.Draws"}


def config_from_1(config: dict[str, Any], finished: bool) -> dict[str, Any]:
    """Options that are new since then get their defaults."""
    if config["verb"] not in {"train", "augment"}:
        return config if finished or config["verb"] not in choices("") else node("", config["verb"]) | config
    config = node("", config["verb"]) | {"callbacks": node("callbacks", "none")} | config
    # SMOTE must get as many rows as the folder's draws.
    if config.get("mix") == "root" and not (finished or config["amount"]):
        config["amount"] = 4.0
    if isinstance(config.get("data"), dict) and config["data"].get("name") == "table":
        config["data"] = {"coordinates": False} | config["data"]
    for group in config.keys() & {"model", "generator", "data"}:
        if isinstance(config[group], dict) and config[group].get("name") in choices(group):
            config[group] = node(group, config[group]["name"]) | _model_from_1(config[group])
    return config


def _model_from_1(model: dict[str, Any]) -> dict[str, Any]:
    """The options under which a model is what it was then."""
    if model.get("name") == "cnn_custom":
        return model | {"near_linear": False, "stratify": False}
    if model.get("name") == "footprint_field":
        return {"trees": False, "frontage": False, "optimizer": "adamw"} | model
    return model | {"normalise": False} if model.get("pretrained") and model.get("name") == "timm" else model


def about_from_1(about: dict[str, Any]) -> dict[str, Any]:
    """`data.json` now names the class that reads new places, and `5%` is no longer read as 5."""
    if "places" not in about:
        kinds = (kind for key, kind in _PLACES.items() if key in about["extra"])
        about["places"] = {"_target_": next(kinds, "urbanlab.data.places.Places")}
        about["periods"] = []
        about["percent_sign_dropped"] = any("without the unit '%'" in line for line in about["lines"])
    return about


def fitted_from_1(saved: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A fit was its LightningModule's weights, and the threshold was the run's."""
    if "predictor" in saved:
        return saved
    run, scaling = folder.parent, saved["model"].get("scaling", "")
    on_map = (run / "data.json").exists() and "land_uses" in read_json(run / "data.json")["extra"]
    finished = on_map and (run / "predictor.json").exists()
    saved["spec"] |= {"rare_event": on_map, "copies": scaling.count("+") + 1}
    saved["threshold"] = read_json(run / "predictor.json")["threshold"] if finished else None
    saved["factor"], saved["model"] = 1.0, _model_from_1(saved["model"])
    saved["predictor"] = {"kind": "model", "format": 1}
    return saved


def weights_from_1(state: Mapping[str, Any]) -> dict[str, Any]:
    """The ensemble's and the Parzen networks' weights now lie one module deeper."""
    if "logarithms.shifts" in state:
        floor = state["logarithms.shifts"].new_zeros(state["logarithms.shifts"].shape[1])
        return {f"net.{name}": item for name, item in {**state, "logarithms.floor": floor}.items()}
    if "net.patterns" in state:
        return {f"windows.{name}": item for name, item in state.items()}
    return dict(state)


def checkpoint_from_1(checkpoint: dict[str, Any], best: Path) -> dict[str, Any]:
    """The GANs took their own steps, and the best weights lay in the checkpoint, not at `best`."""
    from urbanlab.predictors.tensors import save_tensors

    history = checkpoint["callbacks"].get("History", {})
    if "best" not in history:
        return checkpoint
    checkpoint["state_dict"] = weights_from_1(checkpoint["state_dict"])
    if kept := history["best"]:
        save_tensors({"state_dict": kept["weights"]}, best)
        checkpoint["callbacks"]["BestWeights"] = {"score": kept["accuracy"]}
    if "anchor.means" in checkpoint["state_dict"]:
        loops = checkpoint["loops"]["fit_loop"]
        own, steps = (
            loops["epoch_loop.manual_optimization.optim_step_progress"],
            loops["epoch_loop.automatic_optimization.optim_progress"]["optimizer"],
        )
        steps["step"] = deepcopy(own)
        for tracker in own.values():
            tracker.update(dict.fromkeys(tracker, 0))
        checkpoint["lr_schedulers"] = [
            {"last_epoch": steps["step"]["total"]["completed"], "lr_lambdas": [None] * 2}
        ]
    return checkpoint
