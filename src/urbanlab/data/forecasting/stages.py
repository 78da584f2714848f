"""Rolling origins: which fit learns from which outcomes, and forecasts from which origins."""

import zlib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import counted
from urbanlab.tables.history import History
from urbanlab.tables.splits import Split, SplitPlan

_FEWEST_ROWS = 20
_TESTED, _TEST_FITS = 3, 3
_BACKTESTED, _BACKTEST_FITS = 4, 2
_LONGEST_SEASON = 12


@dataclass(frozen=True, eq=False)
class Stage:
    """One fit. It learns the outcomes up to its first origin, and forecasts from each of them."""

    name: str
    origins: np.ndarray
    split: Split

    @property
    def tested(self) -> bool:
        return self.name.startswith("fold")


def stages_of(outlook: pd.DataFrame, history: History, horizon: int, plan: SplitPlan) -> list[Stage]:
    """The fits of the backtest, those of the tested origins, and last the one on all the history."""
    rows = np.flatnonzero(outlook["departure"].notna())
    steps = outlook["step"].to_numpy()[rows]
    last, season = history.values.shape[1] - 1, history.timeline.season
    # A place validates by its own id alone, so that no place that comes later has a say.
    lots = np.array([zlib.crc32(f"{place} {plan.seed}".encode()) for place in history.places[1]])
    validates = (lots * 0.618033989 % 1 < plan.val)[outlook["place"].to_numpy()[rows]]

    def can_learn(origin: int) -> bool:
        return bool((steps + horizon <= origin).sum() >= _FEWEST_ROWS)

    def stage(name: str, origins: np.ndarray) -> Stage:
        known = steps + horizon <= origins[0]
        held = known & validates & (validates[known].mean() < 0.5)
        sides = known & ~held, held, np.isin(steps, origins)
        train, val, test = (rows[side] for side in sides)
        return Stage(name, origins, Split(train, val, test, str(history.timeline.label(origins[0]))))

    wanted = _tested_origins(plan, season)
    if not can_learn(last):
        raise UserError(
            f"{history.where}: too little to learn from. A forecast needs {_FEWEST_ROWS} pairs of values "
            f"{counted(horizon, 'period')} apart, and there are {len(rows):,}."
        )
    origins = np.array([step for step in np.unique(steps) if can_learn(step)], dtype=np.int64)
    earlier, tested = np.split(origins, [max(len(origins) - wanted, 0)])
    # The weights at the first tested origin need forecasts whose outcome is known by then.
    until = (tested[0] if len(tested) else last) - horizon
    earlier = earlier[earlier > until - max(_BACKTESTED, min(season, _LONGEST_SEASON))]
    stages = [
        stage(f"{name}-{number}", block)
        for name, own, fits in (("backtest", earlier, _BACKTEST_FITS), ("fold", tested, _TEST_FITS))
        for number, block in enumerate(np.array_split(own, fits))
        if len(block)
    ]
    return [*stages, stage("model", np.array([last]))]


def _tested_origins(plan: SplitPlan, season: int) -> int:
    usual = season if _TESTED < season <= _LONGEST_SEASON else _TESTED
    counts = {"holdout": usual, "future": plan.periods, "kfold": plan.folds, "all": 0}
    if plan.kind not in counts or plan.column:
        given = "split.column" if plan.column else f"split={plan.kind}"
        raise UserError(f"Forecasts are tested on the last origins, so data.horizon cannot have {given}.")
    if plan.kind == "future" and plan.periods < 1:
        raise UserError("split.periods, the number of origins that are tested, must be at least 1.")
    return counts[plan.kind]
