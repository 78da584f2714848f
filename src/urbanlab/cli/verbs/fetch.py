from pathlib import Path
from typing import Literal

from urbanlab.cli import terminal
from urbanlab.core.settings import Settings
from urbanlab.tables.xu2023.files import fetch

_SETS = {f"{unit}{levels}": (unit, levels) for unit in ("county", "city") for levels in (5, 10)}


def download(
    dataset: Literal["city5", "city10", "county5", "county10", "all"] = "all",
    root: str | Path | None = None,
    url: str | None = None,
) -> None:
    """Download the published data and verify it.

    Parameters
    ----------
    dataset : str
        city5, city10, county5, county10 or all.
    root : path, optional
        Where to put it; by default the cache, where data.source=xu2023 looks.
    url : str, optional
        A mirror of the repository.
    """
    folder = Path(root).expanduser() if root else None
    for name in _SETS if dataset == "all" else [dataset]:
        terminal.say(f"{name} is in {fetch(*_SETS[name], folder, url)}, and verified.")


def run(settings: Settings, _: object) -> None:
    download(settings["dataset"], settings["root"], settings["url"])
