"""A trained model with everything that was fitted beside it."""

import json
import pickle
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from urbanlab.config.building import Node
from urbanlab.core.arguments import plain_arguments
from urbanlab.core.errors import UserError
from urbanlab.core.files import atomic, read_json, write_json
from urbanlab.core.lazy import quickly_imported
from urbanlab.core.spec import DataSpec
from urbanlab.data.places import Places
from urbanlab.predictors.base import Predictor
from urbanlab.predictors.linear import Linear
from urbanlab.runs.migration import fitted_from_1, weights_from_1
from urbanlab.runs.trust import PICKLE, check_trusted
from urbanlab.tables.features.decoding import Domain
from urbanlab.tables.features.storing import load_neighbourhood, save_neighbourhood
from urbanlab.tables.features.transform import Transform
from urbanlab.tasks import Calibration, Task

FITTED, HISTORY, RIVAL = "fitted.json", "history.json", "rival"
MODEL_FILES = ("weights.pt", "trees.txt", PICKLE)


@dataclass
class Fitted:
    predictor: Predictor
    node: Node
    """The model's options."""
    transform: Transform
    typical: np.ndarray
    """The median training row's features, from which a prediction is explained."""
    calibration: Calibration
    folder: Path
    domains: dict[str, Domain] = field(default_factory=dict)
    """For a generator: the values that each indicator can take."""
    reused: bool = False
    """It was already in its folder."""

    @property
    def task(self) -> Task:
        return self.predictor.task

    @property
    def history(self) -> dict[str, Any]:
        return read_json(self.folder / HISTORY)

    def outputs(self, places: Places, rows: np.ndarray) -> np.ndarray:
        """What the model infers for those rows, in their order."""
        outputs = self.predictor.predict(places, self.transform, rows)
        if not np.isfinite(outputs).all():
            raise UserError(f"model={self.node['name']} gives no finite result on {places.dataset.name}.")
        return self.task.calibrated(outputs, self.calibration)

    def save(self) -> None:
        """The JSON comes last: it marks the fit as finished."""
        node = plain_arguments(self.node)
        # A model cannot be built again from options that JSON does not hold: objects, or numbers as keys.
        held = node.keys() == self.node.keys() and json.loads(json.dumps(node)) == node
        saved = self.predictor.save(self.folder) if held else None
        if saved is None:
            import cloudpickle

            self.predictor.to("cpu")
            with atomic(self.folder / PICKLE) as partial:
                partial.write_bytes(cloudpickle.dumps(self.predictor))
        if self.transform.neighbourhood and self.folder.name != RIVAL:
            save_neighbourhood(self.transform.neighbourhood, self.folder)
        fitted = {
            "model": node,
            "predictor": saved or {"kind": "pickle"},
            "spec": asdict(self.task.spec),
            "transform": self.transform.to_json(),
            "typical": self.typical,
            **asdict(self.calibration),
            "domains": self.domains,
        }
        write_json(fitted, self.folder / FITTED)

    @classmethod
    def load(cls, folder: Path, trust: bool = False, allowed: Sequence[str] = ()) -> "Fitted":
        """Open a fit. Without `trust`, it may name no foreign code but the `allowed` targets."""
        saved = fitted_from_1(read_json(folder / FITTED), folder)
        check_trusted(folder, {"model": saved["model"]}, trust, allowed)
        try:
            predictor, domains = _open(folder, saved)
            transform = Transform.from_json(saved["transform"])
            if predictor.task.spec.neighbours:
                home = folder.parent if folder.name == RIVAL else folder
                transform = replace(transform, neighbourhood=load_neighbourhood(home))
        except UserError:
            raise
        except (KeyError, TypeError, RuntimeError, OSError, EOFError, pickle.UnpicklingError) as error:
            raise UserError(
                f"{folder}: its {FITTED} and its weights are damaged or do not belong together. "
                "If the model's code has changed since, put the old code back."
            ) from error
        calibration = Calibration(saved["temperature"], saved["threshold"], saved["factor"])
        typical = np.array(saved["typical"], np.float32)
        return cls(predictor, saved["model"], transform, typical, calibration, folder, domains, reused=True)


def _open(folder: Path, saved: dict[str, Any]) -> tuple[Predictor, dict[str, Domain]]:
    """Each kind imports only what it needs."""
    described, spec = saved["predictor"], DataSpec.of(saved["spec"])
    if described["kind"] == "pickle":
        try:
            return pickle.loads((folder / PICKLE).read_bytes()), saved["domains"]
        except (ImportError, AttributeError) as error:
            raise UserError(f"{folder / PICKLE} needs code that cannot be imported here: {error}.") from error
    if described["kind"] == "linear":
        return Linear.load(folder, spec, described), {}
    if described["kind"] == "trees":
        from urbanlab.predictors.trees import Trees

        return Trees.load(folder, spec, described), {}
    quickly_imported("torch")
    if described["kind"] == "network":
        from urbanlab.predictors.network import Network

        return Network.load(folder, spec, described), {}
    import torch

    from urbanlab.predictors.tensors import WEIGHTS, load_tensors
    from urbanlab.runs.catalogue import build_model

    state = load_tensors(folder / WEIGHTS)
    with torch.random.fork_rng([]):
        model = build_model(saved["model"], spec)
    if described.get("format") == 1:
        state, saved["domains"] = weights_from_1(state), state.get("_extra_state", {}).get("domains", {})
    model.load_state_dict(state)
    return model.predictor(), saved["domains"]
