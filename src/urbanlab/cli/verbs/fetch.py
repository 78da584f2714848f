from pathlib import Path

from urbanlab.cli import terminal
from urbanlab.core.errors import unknown
from urbanlab.core.settings import Settings
from urbanlab.tables.xu2023.files import fetch

_SETS = {f"{unit}{levels}": (unit, levels) for unit in ("county", "city") for levels in (5, 10)}


def run(settings: Settings, _: object) -> None:
    if settings["dataset"] not in (*_SETS, "all"):
        raise unknown("dataset", settings["dataset"], (*_SETS, "all"))
    root = Path(settings["root"]).expanduser() if settings["root"] else None
    for name in _SETS if settings["dataset"] == "all" else [settings["dataset"]]:
        terminal.say(f"{name} is in {fetch(*_SETS[name], root, settings['url'])}, and verified.")
