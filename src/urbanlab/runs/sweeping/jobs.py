"""A sweep's jobs: the whole grid, or the trials of a search. All are checked before any starts."""

import hashlib
import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from urbanlab.config import node
from urbanlab.config.composer import Composer, Overrides
from urbanlab.config.space import Space, grid
from urbanlab.config.text import as_typed
from urbanlab.core.errors import unknown
from urbanlab.core.settings import Settings
from urbanlab.runs.folder import check_older_job
from urbanlab.runs.sweep import SweepFolder
from urbanlab.runs.sweeping.launchers import Launcher

log = logging.getLogger(__name__)

_SWEEPERS = ("basic", "optuna")


@dataclass(frozen=True)
class Job:
    values: dict[str, str]
    """What sets it apart, in Hydra's grammar."""
    overrides: Overrides
    settings: Settings

    @property
    def name(self) -> str:
        return name_of(self.values)


def shown(values: Mapping[str, str]) -> dict[str, str]:
    return {key.lstrip("+"): as_typed(text) for key, text in values.items()}


def name_of(values: Mapping[str, str]) -> str:
    """Such as `model-vit_seed-2`. A name that had to be cut or changed ends in a hash, to stay unique."""
    name = "_".join(f"{key}-{value}" for key, value in shown(values).items()) or "job"
    safe = re.sub(r"[^\w.-]+", "-", name)[:80]
    return name if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


class Sweep:
    def __init__(
        self,
        composer: Composer,
        space: Space,
        path: Path,
        with_inputs: Callable[[str, Settings], Settings],
        task: Callable[[Job, SweepFolder], None],
    ) -> None:
        self.composer, self.space, self.path, self._task = composer, space, path, task
        self._with_inputs = with_inputs
        sweeper = space.config.hydra.runtime.choices["hydra/sweeper"]
        if sweeper not in _SWEEPERS:
            raise unknown("hydra/sweeper", sweeper, _SWEEPERS)
        self.searching = sweeper == "optuna"
        self.launcher = Launcher(composer.loader, space.config, path)
        self.rehearsal = bool(space.config.get("trainer", {}).get("fast_dev_run"))

    def run(self) -> dict[str, str] | None:
        """Run every job that is not finished. A search returns its best values."""
        if self.searching:
            from urbanlab.runs.sweeping.search import Search

            return Search(self).run()
        jobs = [self.job(values) for values in grid(self.space.swept)]
        self.launch(jobs, self.claim([job.values for job in jobs], jobs))
        return None

    def job(self, values: dict[str, str]) -> Job:
        overrides = self.space.fixed | values
        settings = self.composer.settings(overrides)
        # Settings must not be chosen on test rows.
        if self._tunes and settings.get("split", {}).get("val") == 0 and "split.val" not in overrides:
            share = settings["split"]["val"] = node("split", "holdout")["val"]
            overrides["split.val"] = str(share)
            log.info("Settings are chosen on validation rows, so these jobs have split.val=%s, not 0.", share)
        return Job(values, overrides, self._with_inputs(self.composer.verb, settings))

    @property
    def _tunes(self) -> bool:
        """Whether settings vary, and not only models, data sets, splits or seeds."""
        keys = (key.lstrip("+") for key in self.space.swept)
        apart = {"model", "data", "experiment", "split"}
        return self.searching or any(
            key not in apart and not key.endswith("seed") and not key.startswith("split.") for key in keys
        )

    def claim(self, listed: list[dict[str, str]], jobs: list[Job]) -> SweepFolder:
        """The folder of the sweep that has the `listed` values, with the inputs of `jobs` pinned."""
        fixed = {
            key: text or ""
            for key, text in self.space.fixed.items()
            if not key.lstrip("+").startswith("hydra")
        }
        if self.searching:
            fixed |= {
                key: f"search {values}"
                for key, values in self.space.swept.items()
                if not key.endswith("seed")
            }
        names = {name_of(values): shown(values) for values in listed}
        # Refused one by one, its finished jobs would be marked as failed, and leave the sweep's results.
        for job in jobs:
            check_older_job(self.path / job.name, self.composer.verb, job.settings)
        return SweepFolder.claim(self.path, self.composer.verb, fixed, names, [job.settings for job in jobs])

    def launch(self, jobs: list[Job], folder: SweepFolder) -> None:
        task = self._task
        self.launcher.launch(
            [job.overrides for job in jobs],
            [job.settings for job in jobs],
            lambda number: task(jobs[number], folder),
        )
