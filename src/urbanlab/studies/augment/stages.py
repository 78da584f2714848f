"""The procedure on one split. Each stage keeps its result in the folder, so none is run twice."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.files import atomic
from urbanlab.data.base import PlacesDataModule
from urbanlab.methods.generation.mixing import DROPPED, filtered, rows_to_draw
from urbanlab.methods.generation.strata import Strata
from urbanlab.runs.extras.generator import check_size, generate, generator_of
from urbanlab.runs.fitted import Fitted
from urbanlab.runs.fitting.fit import fit_split
from urbanlab.runs.fitting.training import after_pilot, ending_like
from urbanlab.runs.fitting.workers import Workers
from urbanlab.runs.job import Job
from urbanlab.studies.augment.gains import METHODS
from urbanlab.studies.augment.mixed import mixed
from urbanlab.studies.augment.options import AugmentOptions
from urbanlab.studies.augment.recipes import as_long_as, with_updates
from urbanlab.studies.augment.rows import Rows, gaussian, labelled_by, smote, with_gaps
from urbanlab.tables.splits import Split
from urbanlab.tables.target import Target

_FEWEST_PROBES = 30


@dataclass
class Stages:
    """Every stage learns from `split.train` alone."""

    data: PlacesDataModule
    job: Job
    options: AugmentOptions
    folder: Path
    pilot: Fitted | None = None
    """Before a refit on every row: the augmented model that had validation rows."""
    workers: Workers = field(default_factory=Workers)

    @property
    def split(self) -> Split:
        return self.data.split

    @property
    def target(self) -> Target:
        assert self.data.dataset.target
        return self.data.dataset.target

    @property
    def held_out(self) -> np.ndarray:
        return self.split.test if len(self.split.test) else self.split.val

    @property
    def strata(self) -> Strata:
        return generator_of(self.generator).strata

    def real(self, rows: np.ndarray) -> Rows:
        truth = self.target.codes if self.target.classes else self.target.values
        return Rows(self.data.dataset.indicators.iloc[rows], truth[rows])

    @cached_property
    def training(self) -> Rows:
        return self.real(self.split.train)

    @property
    def unaugmented(self) -> Fitted:
        return self._unaugmented()

    @property
    def judges_itself(self) -> bool:
        judge = self.options.judge_model
        return not judge or judge["name"] == self.job.name or self.options.filter == "none"

    @cached_property
    def judge(self) -> Fitted:
        if self.judges_itself:
            return self.unaugmented
        job = replace(self.job, model=self.options.judge_model or {}, callbacks=None)
        return fit_split(self.data, job, self.folder / "judge")

    @cached_property
    def generator(self) -> Fitted:
        job = replace(self.job, model=self.options.generator, callbacks=None)
        return fit_split(self.data, job, self.folder / "generator")

    @cached_property
    def counts(self) -> np.ndarray:
        return self.strata.counts(self.training.target)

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
    def judged(self) -> tuple[np.ndarray, Rows]:
        """The stratum under which each draw is kept, or `DROPPED`, and the kept rows."""
        return self._judged(self.draws)

    @property
    def kept(self) -> Rows:
        return self.judged[1]

    @cached_property
    def skipped_classes(self) -> dict[int, str]:
        """The strata that are left as they were, and why."""
        meant = self.strata.codes(self.draws.target)
        rejected = np.setdiff1d(meant, meant[self.judged[0] != DROPPED]).tolist()
        return generator_of(self.generator).skipped_classes | dict.fromkeys(
            rejected, "all its draws were rejected"
        )

    @cached_property
    def added(self) -> Rows:
        """The kept rows, as the model is trained on them."""
        return self._with_gaps(self.kept)

    @cached_property
    def augmented(self) -> Fitted:
        if not len(rows := self.added):
            return self.unaugmented
        calibration = self.pilot.calibration if self.pilot else None
        return fit_split(self._data_with(rows), self._job_with(rows), self.folder / "augmented", calibration)

    @cached_property
    def longer(self) -> Job | None:
        """More rows may mean more updates, and a gain could come from those alone."""
        if not len(rows := self.added):
            return None
        augmented, plain = self._job_with(rows), self.job
        if self.job.has_additions:  # They may end a fit before its time.
            augmented, plain = ending_like(augmented, self.augmented), ending_like(plain, self.unaugmented)
        return as_long_as(augmented, len(rows), plain, self.data.spec)

    def methods(self) -> dict[str, Fitted]:
        """The model, trained in each of the ways that are compared. Each is queued as early as it can be."""
        queued = {"none": self._unaugmented}
        baselines, seed = self.options.baselines, self.job.seed
        if "class_weights" in baselines and "class_weights" in self.job.model and self.target.classes:
            # Calibration would undo the weights.
            weighted = {**self.job.model, "class_weights": "balanced", "calibrate": False}
            queued["class_weights"] = self._queued("class_weights", replace(self.job, model=weighted))
        if "smote" in baselines:
            rows = smote(self.training, self.generator, self.wanted, seed)
            queued["smote"] = self._queued_with("smote", self._with_gaps(rows, judged=False))
        if "longer" in baselines:
            queued["longer"] = self._queued("longer", self.longer) if self.longer else self._unaugmented
        if "gaussian" in baselines:
            rows = gaussian(self.training, self.generator, self.draws.target, seed)
            queued["gaussian"] = self._queued_with("gaussian", self._with_gaps(self._judged(rows)[1]))
        if self.options.gan_train and len(np.unique(self.probes.target)) > 1:
            queued["gan_train"] = self._queued(
                "gan_train", self.job, self._data_with(self.probes, real=False)
            )
        here = {"generated": self.augmented} | ({} if self.judges_itself else {"judge": self.judge})
        fits = here | {name: result() for name, result in queued.items()}
        return {name: fits[name] for name in ("none", *METHODS) if name in fits}

    @cached_property
    def _unaugmented(self) -> Callable[[], Fitted]:
        return self._queued("classifier", self.job)

    def _drawn(self, name: str, counts: np.ndarray, seed: int) -> Rows:
        path = self.folder / f"{name}.parquet"
        if not path.exists():
            check_size(counts.sum(), self.generator)
            frame, target = generate(self.generator, self.strata.targets(counts, seed), seed)
            with atomic(path) as partial:
                frame.set_axis(target).to_parquet(partial, index=True)
        frame = pd.read_parquet(path)
        return Rows(frame.reset_index(drop=True), frame.index.to_numpy())

    def _judged(self, rows: Rows) -> tuple[np.ndarray, Rows]:
        meant, rule = self.strata.codes(rows.target), self.options.filter
        if rule == "none" or not len(rows):
            return meant, rows
        judged = labelled_by(self.judge, rows, self.training)
        verdicts = self.strata.codes(judged.target)
        # A judge that knows little puts every number near the middle, and rightly so.
        if self.target.classes or rule != "soft":
            verdicts = filtered(meant, verdicts, rule, self.target.ordered)
        labelled = {"soft": judged, "relabel": replace(judged, soft=None), "drop": rows}[rule]
        return verdicts, labelled.take(np.argsort(verdicts, kind="stable")[(verdicts == DROPPED).sum() :])

    def _with_gaps(self, rows: Rows, judged: bool = True) -> Rows:
        """Complete rows would drown what a missing value says, so they are trained on with real gaps."""
        if not (len(rows) and self.training.indicators.isna().any(axis=None)):
            return rows
        rows = with_gaps(rows, self.training, self.strata, self.job.seed)
        if not (judged and self.options.filter == "soft"):
            return rows
        again = labelled_by(self.judge, rows, self.training)
        # The gaps must not move a row into a class that gets none.
        allowed = np.isin(self.strata.codes(again.target), self.strata.codes(rows.target))
        return again.take(np.flatnonzero(allowed))

    def _queued(self, name: str, job: Job, data: PlacesDataModule | None = None) -> Callable[[], Fitted]:
        return self.workers.submit(data or self.data, job, self.folder / name)

    def _queued_with(self, name: str, rows: Rows) -> Callable[[], Fitted]:
        if not len(rows):
            return self._unaugmented
        return self._queued(name, self._job_with(rows), self._data_with(rows))

    def _data_with(self, rows: Rows, real: bool = True) -> PlacesDataModule:
        return mixed(self.data, rows, self.generator.transform, real)

    def _job_with(self, rows: Rows) -> Job:
        job = after_pilot(self.job, self.pilot) if self.pilot else self.job
        return with_updates(job, self.data.spec, len(rows), self.options.updates)
