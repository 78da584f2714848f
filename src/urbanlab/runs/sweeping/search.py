"""Optuna's search for the settings with the best validation score.

The sweep's folder is the study's only storage: each round reads the finished trials from it. So a search
needs no server, and one that was stopped goes on exactly as if it had not been.
"""

import logging
import math
import statistics
from collections.abc import Mapping

import optuna
from hydra.core.override_parser.types import IntervalSweep
from hydra.utils import instantiate
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.trial import TrialState, create_trial

from urbanlab.config.space import MOST_JOBS, Values, grid
from urbanlab.config.text import as_typed
from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json
from urbanlab.methods.evaluation.scores import lower_is_better
from urbanlab.runs.sweep import SWEEP, SweepFolder
from urbanlab.runs.sweeping.jobs import Sweep, name_of

log = logging.getLogger(__name__)

Trial = dict[str, str]
# If so many proposals were all tried before, the rest are drawn at random; and then the search ends.
_GUIDED_PROPOSALS, _PROPOSALS = 20, 500


class Search:
    def __init__(self, sweep: Sweep) -> None:
        self.sweep, self.options = sweep, sweep.space.config.hydra.sweeper
        swept = sweep.space.swept
        # The luckiest seed is no setting: each trial runs with every seed, and has their mean score.
        self.seeds = grid({key: swept[key] for key in swept if key.endswith("seed")})
        kinds = {key: option.kind.names for key, option in sweep.composer.options(sweep.space.first).items()}
        self.distributions = {
            key: _distribution(key, swept[key], kinds.get(key.lstrip("+"), frozenset()))
            for key in swept
            if key not in self.seeds[0]
        }
        self.judged_by: str | None = None
        check_number("hydra.sweeper.n_trials", self.options.n_trials, 1, MOST_JOBS, whole=True)
        if self.options.n_jobs is not None:
            check_number("hydra.sweeper.n_jobs", self.options.n_jobs, 1, whole=True)
        if "split" not in sweep.composer.groups:
            raise UserError(f"{sweep.composer.verb} has no validation score for a search to improve.")
        if not self.distributions:
            raise UserError("A search needs something to vary, such as 'model.lr=interval(0.0001,0.1)'.")
        for key in self.distributions:
            if key.lstrip("+").partition(".")[0] == "split" or key in {"data", "data.target", "data.levels"}:
                raise UserError(f"A search cannot vary {key}: its trials must be scored on the same rows.")
        optuna.logging.set_verbosity(optuna.logging.ERROR)

    def run(self) -> Trial | None:
        """Return the values of the best trial's first job."""
        sweep = self.sweep
        trials = self._saved()
        first = sweep.job({key: str(sweep.space.first[key]) for key in sweep.space.swept})
        if not first.settings["split"].get("val") and not first.settings["split"].get("column"):
            raise UserError("A search chooses on validation rows, so split.val cannot be 0.")
        at_once = self.options.n_jobs or math.ceil(sweep.launcher.workers([first.settings]) / len(self.seeds))
        folder = sweep.claim(self._values(trials), [first])
        done = set(folder.finished)
        batch = [trial for trial in trials if not done >= set(map(name_of, self._values([trial])))]
        while batch := batch or self._proposed(
            trials, folder, min(at_once, self.options.n_trials - len(trials))
        ):
            trials += [trial for trial in batch if trial not in trials]
            jobs = [sweep.job(values) for values in self._values(batch)]
            folder = sweep.claim(self._values(trials), jobs)
            sweep.launch(jobs, folder)
            for trial, score in zip(batch, self._scores(batch, folder), strict=True):
                values = " ".join(f"{key}={as_typed(text)}" for key, text in trial.items())
                result = "no score" if score is None else f"validation {self.judged_by} {score:.4f}"
                log.info(
                    "Trial %d of %d, %s: %s",
                    trials.index(trial) + 1,
                    max(self.options.n_trials, len(trials)),
                    values,
                    result,
                )
            batch = []
        scored = [
            (score, trial)
            for trial, score in zip(trials, self._scores(trials, folder), strict=True)
            if score is not None
        ]
        if not scored:
            return None
        best = (min if self._minimises else max)(scored, key=lambda pair: pair[0])[1]
        job = sweep.job(self._values([best])[0])
        return job.values | {
            key: str(text) for key, text in job.overrides.items() if key not in sweep.space.first
        }

    @property
    def _minimises(self) -> bool:
        return bool(self.judged_by and lower_is_better(self.judged_by))

    def _values(self, trials: list[Trial]) -> list[Trial]:
        return [trial | seeds for trial in trials for seeds in self.seeds]

    def _saved(self) -> list[Trial]:
        """The trials that the folder lists. If it holds another sweep, claiming it is refused later."""
        trials: list[Trial] = []
        for values in (
            SweepFolder.open(self.sweep.path).jobs.values() if (self.sweep.path / SWEEP).exists() else []
        ):
            trial = {
                key: _in_grammar(self.sweep.space.swept[key], values.get(key.lstrip("+")))
                for key in self.distributions
            }
            if all(trial.values()) and trial not in trials:
                trials.append(trial)
        return trials

    def _scores(self, trials: list[Trial], folder: SweepFolder) -> list[float | None]:
        finished = set(folder.finished)
        names = [[name_of(values) for values in self._values([trial])] for trial in trials]
        means = [
            statistics.fmean(self._score(folder, name) if name in finished else math.nan for name in own)
            for own in names
        ]
        return [mean if math.isfinite(mean) else None for mean in means]

    def _score(self, folder: SweepFolder, name: str) -> float:
        metrics = read_json(folder.path / name / "metrics.json")
        if (judged_by := metrics.get("judged_by")) not in metrics.get("val", {}):
            raise UserError(f"{folder.path / name} has no validation score for the search to improve.")
        if self.judged_by not in {None, judged_by}:
            raise UserError(
                f"The trials are judged by {self.judged_by} and {judged_by}, which do not compare."
            )
        self.judged_by = judged_by
        return math.nan if (score := metrics["val"][judged_by]) is None else score

    def _proposed(self, trials: list[Trial], folder: SweepFolder, count: int) -> list[Trial]:
        scores, seed = (
            self._scores(trials, folder),
            (self.options.sampler.get("seed") or 0) * MOST_JOBS + len(trials),
        )
        study = optuna.create_study(
            sampler=instantiate(self.options.sampler, seed=seed),
            direction="minimize" if self._minimises else "maximize",
        )
        # A failure counts as the worst score so far, so that the search leaves settings that fail.
        worst = (max if self._minimises else min)(
            (score for score in scores if score is not None), default=None
        )
        for trial, score in zip(trials, scores, strict=True):
            if (value := worst if score is None else score) is not None:
                params = _params(trial, self.distributions)
                study.add_trial(create_trial(params=params, distributions=self.distributions, value=value))
        batch: list[Trial] = []
        for attempt in range(_PROPOSALS):
            if len(batch) >= count:
                break
            if attempt == count * _GUIDED_PROPOSALS:
                study.sampler = optuna.samplers.RandomSampler(seed)
            asked = study.ask(self.distributions)
            trial = {key: _text(value, self.distributions[key]) for key, value in asked.params.items()}
            if trial in trials or trial in batch:
                study.tell(asked, state=TrialState.FAIL)
            else:
                batch.append(trial)
        return batch


def _distribution(key: str, values: Values, kinds: frozenset[str]) -> BaseDistribution:
    if not isinstance(values, IntervalSweep):
        return CategoricalDistribution(values)
    low, high = values.start or 0, values.end or 0
    if not low < high or ("log" in values.tags and low <= 0):
        raise UserError(f"The interval of {key} must rise, and on a log scale from above 0.")
    logged = "log" in values.tags or ("linear" not in values.tags and 0 < 100 * low <= high)
    if type(low) is int or kinds - {"None"} == {"int"}:
        return IntDistribution(math.ceil(low), math.floor(high), log=logged)
    return FloatDistribution(low, high, log=logged)


def _text(value: object, distribution: BaseDistribution) -> str:
    """Four digits, for names and commands that can be read, unless the interval is too narrow for that."""
    if isinstance(distribution, FloatDistribution):
        short = float(f"{value:.4g}")
        return str(short if distribution.low <= short <= distribution.high else value)
    return str(value)


def _params(trial: Trial, distributions: Mapping[str, BaseDistribution]) -> dict[str, object]:
    kinds: dict[type, type] = {FloatDistribution: float, IntDistribution: int}
    return {key: kinds.get(type(distributions[key]), str)(text) for key, text in trial.items()}


def _in_grammar(values: Values, shown: str | None) -> str:
    if shown and isinstance(values, list):
        return {as_typed(text): text for text in values}.get(shown, "")
    return shown or ""
