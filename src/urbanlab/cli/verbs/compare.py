from pathlib import Path

from urbanlab.cli import terminal
from urbanlab.cli.examples import example_run
from urbanlab.cli.summary import show_comparison
from urbanlab.core.settings import Settings
from urbanlab.reports.comparison import write_comparison
from urbanlab.runs.folder import RunFolder
from urbanlab.studies.compare import compare


def run(settings: Settings, folder: RunFolder) -> None:
    if runs := settings["runs"]:
        paths = [Path(str(path)).expanduser() for path in (runs if isinstance(runs, list) else [runs])]
    else:
        terminal.say("No runs= are given, so this is an example: three models of the simulated counties.")
        paths = [example_run(model, folder) for model in ("logistic", "mlp", "pnn")]
    comparison = compare(paths, settings["score"])
    write_comparison(comparison, folder.path)
    show_comparison(comparison)
    if comparison.notice:
        terminal.say(comparison.notice)
    terminal.say(f"Report: {folder / 'report.html'}, with the tables beside it as CSV and LaTeX")
