from urbanlab.cli import terminal
from urbanlab.core.settings import Settings
from urbanlab.runs.folder import RunFolder
from urbanlab.studies.sample.files import CONTENTS, write_sample


def run(settings: Settings, folder: RunFolder) -> None:
    write_sample(folder.path, settings["seed"])
    terminal.say(f"{CONTENTS}Files: {folder.path}")
