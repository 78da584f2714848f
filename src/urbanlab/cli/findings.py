"""The end of a study of places: its boundaries, its files, and a few sentences on the terminal."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from urbanlab.cli import terminal
from urbanlab.core.settings import Settings
from urbanlab.runs.folder import RunFolder

if TYPE_CHECKING:
    from urbanlab.studies.efficiency import Efficiency
    from urbanlab.studies.grade import Grading

log = logging.getLogger(__name__)


def publish(
    result: "Grading | Efficiency",
    write: Callable[..., list[str]],
    settings: Settings,
    folder: RunFolder,
    notice: str | None,
) -> None:
    boundaries = None
    if settings["boundaries"] is not None:
        from urbanlab.geo.boundaries import read_boundaries

        ids = result.scores["id"]
        boundaries = read_boundaries(settings["boundaries"], ids, result.system.id, settings["boundaries_id"])
    for note in (*result.notes, *(boundaries.notes if boundaries else ())):
        log.info(note)
    for line in filter(None, [*write(result, folder.path, boundaries, notice), notice]):
        terminal.say(line)
    terminal.say(f"Report: {folder / 'report.html'}")
