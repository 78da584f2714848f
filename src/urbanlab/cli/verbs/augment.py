from urbanlab.cli import terminal
from urbanlab.cli.inputs import with_inputs_read
from urbanlab.core.files import read_json
from urbanlab.core.settings import Settings
from urbanlab.core.wording import counted
from urbanlab.runs.folder import RunFolder
from urbanlab.tables.writing import read_csv


def run(settings: Settings, folder: RunFolder) -> None:
    # The study refuses buildings, so a city is not read for it.
    if settings["data"]["name"] != "buildings":
        settings = with_inputs_read(settings)
    from urbanlab.studies.augment.study import augment

    augment(settings, folder)


def show(folder: RunFolder) -> None:
    from urbanlab.reports.augment import gain_table

    metrics = read_json(folder / "metrics.json")
    terminal.say(metrics["augmentation"]["verdict"])
    terminal.show_table(
        gain_table(read_csv(folder / "gains.csv")), "What generated rows gain, with 95% intervals"
    )
    if metrics["notice"]:
        terminal.say(metrics["notice"])
    terminal.say(f"Wrote {counted(metrics['augmentation']['rows'], 'row')} to {folder / 'generated.csv'}.")
    terminal.say(f"Report: {folder / 'report.html'}")
