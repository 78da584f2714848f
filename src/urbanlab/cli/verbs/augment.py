from urbanlab.cli import terminal
from urbanlab.core.files import read_json
from urbanlab.core.settings import Settings
from urbanlab.core.wording import counted
from urbanlab.runs.catalogue import build_data
from urbanlab.runs.fitting.workers import Workers
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.job import Job
from urbanlab.studies.augment.options import AugmentOptions
from urbanlab.tables.writing import read_csv


def run(settings: Settings, folder: RunFolder) -> None:
    options, job = AugmentOptions.of(settings), Job.of(settings)
    with Workers.started(job) as workers:
        data = build_data(settings["data"], settings["split"])
        from urbanlab.studies.augment.study import augment

        augment(data, job, options, folder, workers, settings["caveat"])


def show(folder: RunFolder) -> None:
    from urbanlab.studies.augment.report import gain_table

    metrics = read_json(folder / "metrics.json")
    summary = metrics["augmentation"]
    terminal.say("\n- ".join([summary["verdict"], *summary.get("findings", [])]))
    # A run of format 1 was judged by macro-F1.
    table = gain_table(read_csv(folder / "gains.csv"), [summary.get("score", "macro_f1")])
    terminal.show_table(table, "What generated rows gain, with 95% intervals")
    if metrics["notice"]:
        terminal.say(metrics["notice"])
    terminal.say(f"Wrote {counted(summary['rows'], 'row')} to {folder / 'generated.csv'}.")
    terminal.say(f"Report: {folder / 'report.html'}")
