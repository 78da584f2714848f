from urbanlab.cli import terminal
from urbanlab.cli.inputs import with_inputs_read
from urbanlab.core.files import read_json
from urbanlab.core.settings import Settings
from urbanlab.runs.folder import RunFolder


def run(settings: Settings, folder: RunFolder) -> None:
    settings = with_inputs_read(settings)
    from urbanlab.studies.train import train

    train(settings, folder)


def show(folder: RunFolder) -> None:
    from urbanlab.reports.run import headline, score_table

    metrics = read_json(folder / "metrics.json")
    if len(scores := score_table(metrics)):
        terminal.show_table(scores, headline(metrics))
    if metrics["notice"]:
        terminal.say(metrics["notice"])
    terminal.say(f"Report: {folder / 'report.html'}")
