"""The procedure on one split. Each stage keeps its result in the folder, so none is run twice."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.files import atomic
from urbanlab.data.base import PlacesDataModule
from urbanlab.methods.generation.mixing import filtered, rows_to_draw
from urbanlab.runs.catalogue import build_model
from urbanlab.runs.extras.generator import generate, generator_of
from urbanlab.runs.fitted import Fitted
from urbanlab.runs.fitting.fit import fit_split
from urbanlab.runs.job import Job
from urbanlab.studies.augment.options import AugmentOptions
from urbanlab.studies.augment.rows import Rows, mixed, smote, target_of
from urbanlab.tables.splits import Split
from urbanlab.tasks import Calibration

_FEWEST_PROBES = 30


@dataclass
class Stages:
    """Every stage learns from `split.train` alone."""

    data: PlacesDataModule
    job: Job
    options: AugmentOptions
    folder: Path
    calibration: Calibration | None = None
    """For the augmented model, where there are no validation rows to fit one on."""

    @property
    def split(self) -> Split:
        return self.data.split

    @cached_property
    def classifier(self) -> Fitted:
        return fit_split(self.data, self.job, self.folder / "classifier")

    @cached_property
    def judge(self) -> Fitted:
        judge = self.options.judge_model
        if not judge or judge["name"] == self.job.name or self.options.filter == "none":
            return self.classifier
        job = replace(self.job, model=judge, callbacks=None)
        return fit_split(self.data, job, self.folder / "judge")

    @cached_property
    def generator(self) -> Fitted:
        job = replace(self.job, model=self.options.generator, callbacks=None)
        return fit_split(self.data, job, self.folder / "generator")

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
    def skipped_classes(self) -> dict[int, str]:
        """The classes that are left as they were, and why."""
        rejected = dict.fromkeys(
            np.setdiff1d(self.draws.codes, self.kept.codes).tolist(), "all its draws were rejected"
        )
        return generator_of(self.generator).skipped_classes | rejected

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
                job = replace(self.job, trainer=replace(self.job.trainer, max_epochs=epochs))
                fits["longer"] = fit_split(self.data, job, self.folder / "longer")
        if "class_weights" in self.options.baselines and "class_weights" in self.job.model:
            # Calibration would undo the weights.
            weighted = {**self.job.model, "class_weights": "balanced", "calibrate": False}
            job = replace(self.job, model=weighted)
            fits["class_weights"] = fit_split(self.data, job, self.folder / "class_weights")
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
            frame, codes = generate(self.generator, counts.tolist(), seed)
            with atomic(path) as partial:
                frame.set_axis(codes).to_parquet(partial, index=True)
        frame = pd.read_parquet(path)
        return Rows(frame.reset_index(drop=True), frame.index.to_numpy())

    def _retrained(self, name: str, rows: Rows, real: bool = True) -> Fitted:
        if not len(rows):
            return self.classifier
        data = mixed(self.data, rows, self.generator.transform, real)
        return fit_split(data, self.job, self.folder / name, self.calibration)

    def _epochs_to_match(self) -> int:
        """The epochs on the real rows alone that make as many updates as the augmented model took."""
        real, augmented = (
            math.ceil(fit.task.spec.rows / build_model(self.job.model, fit.task.spec).batch_size)
            for fit in (self.classifier, self.augmented)
        )
        return math.ceil(len(self.augmented.history["epochs"]) * augmented / real)
