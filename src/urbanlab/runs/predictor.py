"""A finished run, opened to predict new places. It needs its folder and nothing else."""

import logging
from typing import Any

import numpy as np
import pandas as pd
import torch

from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json
from urbanlab.core.settings import Settings, defaults
from urbanlab.core.wording import listing
from urbanlab.data.base import PlacesDataModule
from urbanlab.methods.evaluation.conformal import conformal_floors, conformal_sets
from urbanlab.runs.catalogue import build_data, data_class, model_class
from urbanlab.runs.fitted import Fitted
from urbanlab.runs.fitting.hardware import inference_device
from urbanlab.runs.fitting.training import ABOUT
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.results.explain import can_explain, drivers
from urbanlab.runs.results.predictions import at_threshold, identify, predict_rows
from urbanlab.tables.dataset import SIMULATED, marked

log = logging.getLogger(__name__)

MOST_DRAWN = 1_000_000


class Predictor:
    def __init__(self, run: RunFolder) -> None:
        self.run, path = run, run.path
        if not (path / "predictor.json").exists() or not self.run.finished:
            cause = (
                "holds no model" if self.run.finished else f"is not finished. Finish it with resume={path}"
            )
            raise UserError(f"{path} {cause}.")
        model_class(self.run.settings["model"])
        self.about: dict[str, Any] = read_json(path / ABOUT)
        self.metrics: dict[str, Any] = read_json(path / "metrics.json")
        self._saved = read_json(path / "predictor.json")
        self.models = [Fitted.load(path / name, inference_device()) for name in self._saved["models"]]
        self.model = self.models[0].model

    def read(self, request: Settings) -> PlacesDataModule:
        """The new places. `request` holds the options of `conf/predict.yaml`."""
        if self.model.output == "rows":
            raise UserError(
                f"{self.metrics['model']} predicts nothing. Give rows=N to draw N rows of each class."
            )
        if request["input"] is None:
            data = self._simulated_places()
        else:
            transforms = [fitted.transform for fitted in self.models]
            data = data_class(self.run.settings["data"]).unseen(request, self.about, transforms)
        for line in data.dataset.describe():
            log.info(line)
        return data

    def predict(
        self, data: PlacesDataModule, coverage: float | None = None, explain: int = 0
    ) -> pd.DataFrame:
        predicted = predict_rows(self.models, data, np.arange(len(data.dataset)))
        predicted = at_threshold(predicted, self.model.spec.classes, self._saved["threshold"])
        parts = [identify(data.dataset).drop(columns="block", errors="ignore"), predicted]
        if coverage is not None:
            parts.append(self._sets(predicted, coverage))
        if explain:
            if not can_explain(self.model):
                raise UserError(
                    f"explain= needs a classifier of tables, and this run holds {self.metrics['model']}."
                )
            parts.append(drivers(self.models, data, int(explain)))
        return self._marked(pd.concat(parts, axis=1))

    def draw(self, rows: int, seed: int) -> pd.DataFrame:
        check_number("rows", rows, 1, MOST_DRAWN, whole=True)
        torch.manual_seed(seed)
        return self._marked(self.model.draw(rows, self.models[0].transform))

    def _simulated_places(self) -> PlacesDataModule:
        """Made from our own defaults, so that a folder cannot name a file or an address to be opened."""
        if self.metrics["source"] == SIMULATED:
            data = build_data({"name": self.run.settings["data"]["name"]}, defaults("split", "all"))
            if data.dataset.digest == self.about["hash"]:
                log.info("No input= is given, so these are the simulated places that the run was made on.")
                return data
        raise UserError("predict needs input=<the file of new places>.")

    def _marked(self, frame: pd.DataFrame) -> pd.DataFrame:
        return marked(frame, self.metrics["source"], self.metrics["notice"])

    def _sets(self, predicted: pd.DataFrame, coverage: float) -> pd.DataFrame:
        if not isinstance(coverage, float) or not 0 < coverage < 1:
            raise UserError(f"coverage is a share between 0 and 1, such as 0.9, not {coverage}.")
        chances = np.array(self._saved["held_out_chances"])
        if not len(chances):
            raise UserError(f"{self.run.path} has no probabilities on held-out rows, which coverage= needs.")
        classes = np.array(self.model.spec.classes, dtype=object)
        # Runs of 0.2.0 kept no classes beside the chances, so each of their classes gets the pooled floor.
        truth = self._saved.get("held_out_classes")
        if truth is None:
            chances, truth = np.tile(chances, len(classes)), np.repeat(range(len(classes)), len(chances))
        floors = conformal_floors(chances, truth, len(classes), coverage)
        if len(rare := classes[np.isinf(floors)]):
            log.warning(
                "Too few held-out rows to measure coverage=%g for %s, so sets hold them to be safe.",
                coverage,
                listing(rare),
            )
        probabilities = predicted[[f"p_{name}" for name in classes]].to_numpy()
        inside = conformal_sets(probabilities, floors, self.model.spec.ordered)
        inside |= predicted["prediction"].to_numpy()[:, None] == classes
        sets = pd.Series(np.where(inside, classes + "|", "").sum(axis=1), dtype="str").str[:-1]
        return pd.DataFrame({"set": sets, "set_size": inside.sum(axis=1)})
