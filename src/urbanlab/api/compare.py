"""`urbanlab.compare`: which of these models is really better."""

from pathlib import Path
from typing import TYPE_CHECKING

from urbanlab.api.run import Run
from urbanlab.core.errors import UserError

if TYPE_CHECKING:
    from urbanlab.reports.comparison import Comparison


def compare(*runs: Run | str | Path, score: str | None = None) -> "Comparison":
    """Rank runs of the same data and split, with paired intervals for their differences.

    Parameters
    ----------
    *runs : Run, str or Path
        Each is a run, or the folder of a run or a sweep. Runs that differ only by seed are one entry.
    score : str, optional
        Any test score of `metrics.json`. By default the one that the runs are judged by.

    Returns
    -------
    Comparison
        With `leaderboard`, `differences` and `verdict`.

    Examples
    --------
    >>> import urbanlab
    >>> from urbanlab.tables.examples.towns import simulated_towns
    >>> runs = [urbanlab.fit(simulated_towns(), "gdp", levels=3, model=name) for name in ("pnn", "grnn")]
    >>> sorted(urbanlab.compare(*runs).leaderboard["model"])
    ['grnn', 'pnn']
    """
    from urbanlab.studies import compare as study

    if not runs or not all(isinstance(run, Run | str | Path) for run in runs):
        raise UserError("compare takes runs or their folders one by one, as in compare(first, second).")
    return study.compare(
        [run.folder if isinstance(run, Run) else Path(run).expanduser() for run in runs], score
    )
