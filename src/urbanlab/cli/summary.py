"""How a sweep and a comparison end in the terminal."""

import pandas as pd

from urbanlab.cli import terminal
from urbanlab.core.full_lists import lists_kept_in
from urbanlab.reports.comparison import Comparison
from urbanlab.runs.sweep import SweepFolder
from urbanlab.studies.summary import Summary, summarise

_TOP_ROWS = 12
_MOST_JOB_ROWS = 40


def show_sweep(sweep: SweepFolder) -> int:
    """Return the exit status."""
    if sweep.finished:
        with lists_kept_in(sweep.path):
            _show_summary(summarise(sweep))
        terminal.say(f"Files: {sweep.path} (report.html sums up, and each job has its folder)")
    if unfinished := sweep.unfinished:
        terminal.complain(f"{len(unfinished)} of {len(sweep.jobs)} jobs have no result.")
        for name, cause in unfinished.items():
            terminal.complain(f"  {name}: {cause}")
    return int(bool(unfinished))


def _show_summary(summary: Summary) -> None:
    # A leaderboard of settings already lists them.
    if not summary.comparison or (summary.comparison.order != "val" and len(summary.table) <= _MOST_JOB_ROWS):
        terminal.show_table(summary.table)
    if summary.comparison:
        show_comparison(summary.comparison)
    for line in filter(None, [*summary.notes, summary.notice]):
        terminal.say(line)


def show_comparison(comparison: Comparison) -> None:
    _show_top(comparison.readable_leaderboard(), f"Leaderboard on {comparison.data}", "leaderboard.csv")
    if comparison.differences is not None:
        first = comparison.readable_differences().head(len(comparison.leaderboard) - 1)
        _show_top(first, f"Paired differences {comparison.pairs_caption}", "differences.csv")
    for line in (*comparison.verdict, *comparison.notes):
        terminal.say(line)


def _show_top(table: pd.DataFrame, title: str | None, file: str) -> None:
    terminal.show_table(table.head(_TOP_ROWS), title)
    if len(table) > _TOP_ROWS:
        terminal.say(f"{len(table) - _TOP_ROWS:,} more rows are in {file}.")
