"""A finished run, opened to predict new places. It needs its folder and nothing else."""

import logging
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from urbanlab.config import choices, node
from urbanlab.config.building import Maker
from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json
from urbanlab.data.places import Places, Request
from urbanlab.predictors.devices import check_device, device_name
from urbanlab.runs.about import read_about
from urbanlab.runs.catalogue import build_data
from urbanlab.runs.fitted import RIVAL, Fitted
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.results.explain import drivers
from urbanlab.runs.results.parts import part_folders, with_parts
from urbanlab.runs.results.predictions import identify, predict_rows
from urbanlab.runs.trust import check_trusted
from urbanlab.tables.dataset import SIMULATED, marked
from urbanlab.tables.writing import read_csv
from urbanlab.tasks.unsupervised import Generation

log = logging.getLogger(__name__)

MOST_DRAWN = 1_000_000


class SavedRun:
    def __init__(self, run: RunFolder, trust: bool = False) -> None:
        self.run, self.trust, path = run, trust, run.path
        if not (path / "predictor.json").exists() or not run.finished:
            cause = "holds no model" if run.finished else f"is not finished. Finish it with resume={path}"
            raise UserError(f"{path} {cause}.")
        self.about = read_about(path)
        self.about["folder"] = path
        named = {group: run.settings.get(group) for group in ("model", "data")} | {
            "places": self.about["places"]
        }
        check_trusted(path, named, trust)
        self.metrics: dict[str, Any] = read_json(path / "metrics.json")
        self.models = [
            Fitted.load(path / name, trust) for name in read_json(path / "predictor.json")["models"]
        ]
        self.task = self.models[0].task
        self.kind: type[Places] = Maker("places", self.about["places"]).target

    def to(self, device: str) -> Self:
        """Predict there from now on, where it can be used. A run is opened on the CPU."""
        check_device("device", device)
        for fitted in self.models:
            fitted.predictor.to(device)
        for part in self.parts.values():
            part.to(device)
        return self

    @property
    def device(self) -> str:
        """The name of the device that it predicts on, or has fallen back to."""
        return ", ".join(dict.fromkeys(device_name(fitted.predictor.device) for fitted in self.models))

    def read(self, request: Request) -> Places:
        """The new places."""
        if isinstance(self.task, Generation):
            raise UserError(
                f"{self.metrics['model']} predicts nothing. Give rows=N to draw N rows of each class."
            )
        if request.source is None:
            places = self._simulated_places()
        else:
            places = self.kind.new(request, self.about, [fitted.transform for fitted in self.models])
        for line in places.dataset.describe():
            log.info(line)
        return places

    def predict(self, places: Places, coverage: float | None = None, explain: int = 0) -> pd.DataFrame:
        check_number("explain", explain, 0, whole=True)
        predicted = predict_rows(self.models, places, np.arange(len(places.dataset)))
        parts = [
            identify(places.dataset).drop(columns="block", errors="ignore"),
            places.in_users_units(predicted),
        ]
        if coverage is not None:
            if not isinstance(coverage, float) or not 0 < coverage < 1:
                raise UserError(f"coverage is a share between 0 and 1, such as 0.9, not {coverage}.")
            own = places.ranges(predicted, coverage)
            parts.append(self.task.covering(predicted, self._held_out(), coverage) if own is None else own)
        if explain:
            parts.append(drivers(self.models, places, explain))
        return self._marked(with_parts(pd.concat(parts, axis=1), self.predict_parts(places)))

    @cached_property
    def parts(self) -> dict[str, "SavedRun"]:
        """The run of each further target."""
        folders = part_folders(self.run.path)
        return {name: SavedRun(RunFolder.open(path), self.trust) for name, path in folders.items()}

    def predict_parts(self, places: Places) -> dict[str, pd.DataFrame]:
        rows = np.arange(len(places.dataset))
        return {name: predict_rows(part.models, places, rows) for name, part in self.parts.items()}

    def rivals(self) -> list[Fitted]:
        """The linear model beside each fit. A run of format 1 has none."""
        folders = (fitted.folder / RIVAL for fitted in self.models)
        return [Fitted.load(folder, self.trust) for folder in folders if folder.is_dir()]

    def draw(self, rows: int, seed: int) -> pd.DataFrame:
        from urbanlab.runs.extras.generator import draw

        check_number("rows", rows, 1, MOST_DRAWN, whole=True)
        return self._marked(draw(self.models[0], rows, seed))

    def _held_out(self) -> pd.DataFrame:
        """Predictions for rows that their model was not trained on: validation rows, or else the folds'."""
        if len(self.models) == 1 and (self.run / "validation.csv").exists():
            return read_csv(self.run / "validation.csv")
        predictions = read_csv(self.run / "predictions.csv")
        rows = predictions[predictions["split"] == ("val" if len(self.models) == 1 else "test")]
        if rows.empty or (self.task.spec.classes and rows.filter(regex="^p_").empty):
            raise UserError(f"{self.run.path} has no predictions on held-out rows, which coverage= needs.")
        return rows

    def _simulated_places(self) -> Places:
        """Made from our own defaults, so that a folder cannot name a file or an address to be opened."""
        name = self.run.settings["data"].get("name")
        if self.metrics["source"] == SIMULATED and name in choices("data"):
            places = build_data(node("data", name), node("split", "all")).places
            if places.dataset.digest == self.about["hash"]:
                log.info("No input= is given, so these are the simulated places that the run was made on.")
                return places
        raise UserError("predict needs input=<the file of new places>.")

    def _marked(self, frame: pd.DataFrame) -> pd.DataFrame:
        return marked(frame, self.metrics["source"], self.metrics["notice"])
