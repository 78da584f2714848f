from pathlib import Path

from urbanlab.cli import terminal
from urbanlab.cli.summary import show_comparison
from urbanlab.core.errors import UserError
from urbanlab.core.settings import Settings
from urbanlab.reports.comparison import write_comparison
from urbanlab.runs.folder import RunFolder
from urbanlab.studies.compare import compare


def run(settings: Settings, folder: RunFolder) -> None:
    runs = settings["runs"]
    if not runs:
        raise UserError("compare needs runs=<a sweep's folder>.")
    paths = [Path(str(path)).expanduser() for path in (runs if isinstance(runs, list) else [runs])]
    comparison = compare(paths, settings["score"])
    write_comparison(comparison, folder.path)
    show_comparison(comparison)
    if comparison.notice:
        terminal.say(comparison.notice)
    terminal.say(f"Report: {folder / 'report.html'}, with the tables beside it as CSV and LaTeX")
