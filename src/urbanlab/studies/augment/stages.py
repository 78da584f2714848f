"""The procedure on one split. Each stage keeps its result in the folder, so none is run twice."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd
import torch

from urbanlab.core.files import atomic
from urbanlab.core.settings import defaults
from urbanlab.data.base import PlacesDataModule
from urbanlab.methods.generation.mixing import filtered, rows_to_draw
from urbanlab.models.generative import GenerativeModel
from urbanlab.runs.fitted import Fitted
from urbanlab.runs.fitting.fit import Job, fit_split
from urbanlab.studies.augment.options import AugmentOptions
from urbanlab.studies.augment.rows import Rows, mixed, smote, target_of
from urbanlab.tables.splits import Split

_FEWEST_PROBES = 30


@dataclass
class Stages:
    """Every stage learns from `split.train` alone."""

    data: PlacesDataModule
    split: Split
    job: Job
    options: AugmentOptions
    folder: Path
    temperature: float = 1.0
    """For the augmented model, where there are no validation rows to fit one on."""

    @cached_property
    def classifier(self) -> Fitted:
        return fit_split(self.data, self.split, self.job, self.folder / "classifier")

    @cached_property
    def judge(self) -> Fitted:
        if self.options.judge in (None, self.job.model["name"]) or self.options.filter == "none":
            return self.classifier
        job = replace(self.job, model=defaults("model", str(self.options.judge)))
        return fit_split(self.data, self.split, job, self.folder / "judge")

    @cached_property
    def generator(self) -> Fitted:
        job = replace(self.job, model=self.options.generator)
        return fit_split(self.data, self.split, job, self.folder / "generator")

    @cached_property
    def counts(self) -> np.ndarray:
        return np.array(target_of(self.data.dataset).counts(self.split.train))

    @cached_property
    def wanted(self) -> np.ndarray:
        return rows_to_draw(self.counts, self.options.mix, self.options.amount)

    @cached_property
    def draws(self) -> Rows:
        """Drawn once, and never again to make up for those that are rejected."""
        return self._drawn("draws", self.wanted, self.job.seed)

    @cached_property
    def probes(self) -> Rows:
        """As many rows as the real ones, whatever the mix, and unfiltered: for GAN-train and GAN-test."""
        return self._drawn("probes", self.counts.clip(_FEWEST_PROBES), self.job.seed + 1)

    @cached_property
    def judged(self) -> np.ndarray:
        return self.draws.classified_by(self.judge)

    @cached_property
    def verdicts(self) -> np.ndarray:
        return filtered(
            self.draws.codes, self.judged, self.options.filter, target_of(self.data.dataset).ordered
        )

    @cached_property
    def kept(self) -> Rows:
        return self.draws.under(self.verdicts)

    @cached_property
    def barren(self) -> dict[int, str]:
        """The classes that are left as they were, and why."""
        rejected = dict.fromkeys(
            np.setdiff1d(self.draws.codes, self.kept.codes).tolist(), "all its draws were rejected"
        )
        return cast(GenerativeModel, self.generator.model).barren | rejected

    @cached_property
    def augmented(self) -> Fitted:
        return self._retrained("augmented", self.kept)

    def methods(self) -> dict[str, Fitted]:
        """The classifier, trained in each of the ways that are compared."""
        fits = {"none": self.classifier, "generated": self.augmented}
        if "longer" in self.options.baselines:
            # More rows mean more updates, and a gain could come from those alone.
            epochs, fits["longer"] = self._epochs_to_match(), self.classifier
            if epochs > len(self.classifier.history["epochs"]):
                job = replace(self.job, trainer=self.job.trainer | {"max_epochs": epochs})
                fits["longer"] = fit_split(self.data, self.split, job, self.folder / "longer")
        if "class_weights" in self.options.baselines and "class_weights" in self.job.model:
            # Calibration would undo the weights.
            weighted = self.job.model | {"class_weights": "balanced", "calibrate": False}
            job = replace(self.job, model=weighted)
            fits["class_weights"] = fit_split(self.data, self.split, job, self.folder / "class_weights")
        if "smote" in self.options.baselines:
            rows = smote(
                self.data.dataset, self.split.train, self.generator.transform, self.wanted, self.job.seed
            )
            fits["smote"] = self._retrained("smote", rows)
        if self.judge is not self.classifier:
            fits["judge"] = self.judge
        if self.options.gan_train and len(np.unique(self.probes.codes)) > 1:
            fits["gan_train"] = self._retrained("gan_train", self.probes, real=False)
        return fits

    def _drawn(self, name: str, counts: np.ndarray, seed: int) -> Rows:
        path = self.folder / f"{name}.parquet"
        if not path.exists():
            model = cast(GenerativeModel, self.generator.model)
            torch.manual_seed(seed)
            frame, codes = model.generate(counts.tolist(), self.generator.transform)
            with atomic(path) as partial:
                frame.set_axis(codes).to_parquet(partial, index=True)
        frame = pd.read_parquet(path)
        return Rows(frame.reset_index(drop=True), frame.index.to_numpy())

    def _retrained(self, name: str, rows: Rows, real: bool = True) -> Fitted:
        if not len(rows):
            return self.classifier
        data, split = mixed(self.data.dataset, self.split, rows, self.generator.transform, real)
        return fit_split(data, split, self.job, self.folder / name, self.temperature)

    def _epochs_to_match(self) -> int:
        """The epochs on the real rows alone that make as many updates as the augmented model took."""
        real, augmented = (
            math.ceil(fit.model.spec.rows / fit.model.batch_size) for fit in (self.classifier, self.augmented)
        )
        return math.ceil(len(self.augmented.history["epochs"]) * augmented / real)
