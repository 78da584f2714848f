from urbanlab.cli import terminal
from urbanlab.core.files import read_json
from urbanlab.core.settings import Settings
from urbanlab.runs.catalogue import build_data
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.job import Job


def run(settings: Settings, folder: RunFolder) -> None:
    data = build_data(settings["data"], settings["split"])
    from urbanlab.studies.train import train

    train(data, Job.of(settings), folder, settings["caveat"])


def show(folder: RunFolder) -> None:
    from urbanlab.reports.run_findings import answer
    from urbanlab.reports.scores import headline, score_table

    metrics = read_json(folder / "metrics.json")
    if len(scores := score_table(metrics)):
        terminal.show_table(scores, f"{answer(metrics)}\n{headline(metrics)}")
    if metrics["notice"]:
        terminal.say(metrics["notice"])
    terminal.say(f"Report: {folder / 'report.html'}")
