"""What a command fixes, and what it sweeps over."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, IntervalSweep
from hydra.errors import HydraException
from omegaconf import DictConfig

from urbanlab.config.composer import Composer, Overrides
from urbanlab.config.mistakes import unreadable
from urbanlab.core.errors import UserError

MOST_JOBS = 10_000

Values = list[str] | IntervalSweep


@dataclass(frozen=True)
class Space:
    fixed: Overrides
    swept: dict[str, Values]
    config: DictConfig
    """That of the first job. It names the launcher and the sweeper."""

    @classmethod
    def of(cls, composer: Composer, typed: Mapping[str, str | None], sweeping: bool) -> "Space":
        """A preset's `hydra.sweeper.params` make a sweep too, in which the user's own options win."""
        fixed, swept = _divided(composer, composer.overrides(typed, sweeping))
        first = fixed | _first(swept)
        # The user's options may be for what the preset sweeps over, so the preset is first read alone.
        alone = {key: first[key] for key in first if key.lstrip("+").startswith(("experiment", "hydra"))}
        config = composer.config(alone if "experiment" in fixed else first)
        if params := config.hydra.sweeper.get("params"):
            preset: Overrides = {key: str(text) for key, text in params.items()}
            kept = {key: preset[key] for key in preset.keys() & {"experiment"} if key not in swept}
            fixed, swept = _divided(composer, preset | composer.overrides(typed, True) | kept)
        if params or "experiment" in fixed:
            config = composer.config(fixed | _first(swept))
        return cls(fixed, swept, config)

    @property
    def first(self) -> Overrides:
        return self.fixed | _first(self.swept)


def grid(swept: Mapping[str, Values]) -> list[dict[str, str]]:
    """Every combination, as the values that set each job apart."""
    lists = {key: values for key, values in swept.items() if isinstance(values, list)}
    for key in swept.keys() - lists.keys():
        raise UserError(f"{key} is an interval, which needs hydra/sweeper=optuna.")
    if math.prod(map(len, lists.values())) > MOST_JOBS:
        raise UserError(f"A sweep has at most {MOST_JOBS:,} jobs.")
    return [dict(zip(lists, job, strict=True)) for job in itertools.product(*lists.values())]


def _divided(composer: Composer, overrides: Overrides) -> tuple[Overrides, dict[str, Values]]:
    fixed: Overrides = {}
    swept: dict[str, Values] = {}
    for key, text in overrides.items():
        values = _values(composer, key, text) if text else None
        if values is None or (isinstance(values, list) and len(values) == 1):
            fixed[key] = values[0] if values else text
        elif values:
            swept[key] = values
        else:
            raise UserError(f"{key}={text} has no values.")
    return fixed, swept


def _values(composer: Composer, key: str, text: str) -> Values | None:
    try:
        override = OverridesParser.create().parse_override(f"{key}={text}")
    except HydraException as error:
        raise UserError(f"{key}={text}: {unreadable(error)}") from error
    if isinstance(value := override.value(), Glob):
        return value.filter(composer.choices(key))
    if isinstance(value, IntervalSweep):
        return value
    if not override.is_sweep_override():
        return None
    return list(dict.fromkeys(itertools.islice(override.sweep_string_iterator(), MOST_JOBS + 1)))


def _first(swept: Mapping[str, Values]) -> Overrides:
    return {
        key: values[0] if isinstance(values, list) else f"{values.start:g}" for key, values in swept.items()
    }
