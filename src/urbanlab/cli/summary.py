"""How a sweep and a comparison end in the terminal."""

from urbanlab.cli import terminal
from urbanlab.reports.comparison import Comparison
from urbanlab.runs.sweep import SweepFolder
from urbanlab.studies.summary import summarise


def show_sweep(sweep: SweepFolder) -> int:
    """Return the exit status."""
    if sweep.finished:
        summary = summarise(sweep)
        terminal.show_table(summary.table)
        if summary.comparison:
            show_comparison(summary.comparison)
        for line in filter(None, [*summary.notes, summary.notice]):
            terminal.say(line)
        terminal.say(f"Files: {sweep.path} (report.html sums up, and each job has its folder)")
    if unfinished := sweep.unfinished:
        terminal.complain(f"Error: {len(unfinished)} of {len(sweep.jobs)} jobs have no result.")
        for name, cause in unfinished.items():
            terminal.complain(f"  {name}: {cause}")
    return int(bool(unfinished))


def show_comparison(comparison: Comparison) -> None:
    terminal.show_table(comparison.readable_leaderboard(), f"Leaderboard on {comparison.data}")
    if comparison.differences is not None:
        best = comparison.readable_differences().head(len(comparison.leaderboard) - 1)
        terminal.show_table(
            best, "Paired differences from the best, with intervals that hold for all pairs together"
        )
    for line in (*comparison.verdict, *comparison.notes):
        terminal.say(line)
