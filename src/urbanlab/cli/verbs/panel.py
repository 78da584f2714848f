from urbanlab.cli import terminal
from urbanlab.core.settings import Settings
from urbanlab.runs.folder import RunFolder
from urbanlab.studies.panel.example import NOTICE
from urbanlab.studies.panel.start import RECIPE, panel_from, source_files


def with_inputs(settings: Settings) -> Settings:
    """The sources join the settings, so that the folder keeps their hashes too."""
    paths = source_files(settings["recipe"], settings["files"])
    return settings | {"source": {str(number): str(path) for number, path in enumerate(paths, 1)}}


def run(settings: Settings, folder: RunFolder) -> None:
    panel, simulated = panel_from(settings["recipe"], settings["files"], folder.path)

    from urbanlab.studies.panel.report import write_panel

    for line in (*panel.notes, write_panel(panel, folder.path, NOTICE if simulated else None)):
        terminal.say(line)
    if simulated:
        terminal.say(NOTICE)
    if settings["recipe"] is None:
        terminal.say(f"Recipe, to edit and give as recipe=: {folder / RECIPE}")
    terminal.say(f"Panel: {folder / 'panel.csv'}\nReport: {folder / 'report.html'}")
