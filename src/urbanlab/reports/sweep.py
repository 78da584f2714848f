"""What the report of a sweep says where it has no leaderboard."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from urbanlab.core.wording import counted, joined
from urbanlab.methods.evaluation.scores import label
from urbanlab.reports.headers import header
from urbanlab.reports.methods import Methods, software
from urbanlab.reports.scores import SIDES, scored_side
from urbanlab.runs.sweep import SweepFolder
from urbanlab.tables.writing import cell_text

_MOST_VALUES = 12


def question(sweep: SweepFolder, swept: Sequence[str]) -> str:
    if not swept:
        return f"What did {sweep.verb} find?"
    return f"How much do the results of {sweep.verb} depend on {joined(swept)}?"


def readable(name: str) -> str:
    """The header of a score's column, such as `test_r2`."""
    side, _, score = name.partition("_")
    return f"{label(score)} ({SIDES[side]})" if side in SIDES and score else header(name)


def ranges(sweep: SweepFolder, metrics: Mapping[str, Mapping[str, Any]], varied: Sequence[str]) -> list[str]:
    """A sentence for each figure that differs between the jobs. A model has one, which it is judged by."""
    figures = pd.DataFrame({name: _figures(own) for name, own in metrics.items()}).T.dropna(axis=1, how="all")
    jobs, lines = counted(len(metrics), "job"), []
    for name, values in figures.items():
        if cell_text(values.min()) != cell_text(values.max()):
            ends = (
                _shown(values[at])
                + f" ({', '.join(f'{key}={sweep.jobs[at].get(key)}' for key in varied)})" * bool(varied)
                for at in (values.idxmin(), values.idxmax())
            )
            mean = f", with a mean of {cell_text(values.mean())}" * (not varied)
            lines.append(f"{readable(str(name))} runs from {' to '.join(ends)} over the {jobs}{mean}.")
    same = [f"{readable(str(name))} is {_shown(values.max())}" for name, values in figures.items()]
    return lines or [f"In the {jobs} that finished, {joined(same)}." if same else f"{jobs} finished."]


def sweep_methods(sweep: SweepFolder, swept: Sequence[str]) -> list[str]:
    """The sentences that hold for every job, and what was varied."""
    first, *others = (Methods.read(sweep.path / name).sentences for name in sweep.finished)
    shared = [sentence for sentence in first if all(sentence in other for other in others)]
    varied = []
    for key in swept:
        values = dict.fromkeys(sweep.jobs[name][key] for name in sweep.finished if key in sweep.jobs[name])
        varied.append(
            f"{key} ({joined(values) if len(values) <= _MOST_VALUES else f'{len(values):,} values'})"
        )
    ending = [shared.pop()] if shared and shared[-1].startswith(software()[:-1]) else [software()]
    repeated = f"This was done {counted(len(others) + 1, 'time')}, varying {joined(varied)}."
    return [*shared, repeated * bool(varied), *ending]


def _figures(metrics: Mapping[str, Any]) -> pd.Series:
    if "judged_by" not in metrics:
        return pd.Series(
            {name: value for name, value in metrics.items() if isinstance(value, int | float)}, dtype=float
        )
    side, name = scored_side(metrics), metrics["judged_by"]
    return pd.Series({f"{side}_{name}": metrics[side].get(name)} if side else {}, dtype=float)


def _shown(value: float) -> str:
    return f"{value:,.0f}" if value.is_integer() else cell_text(value)
