"""The end of a study of places: its boundaries, its files, and a few sentences on the terminal."""

import logging
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import yaml

from urbanlab.cli import terminal
from urbanlab.core.files import write_text
from urbanlab.core.settings import Settings
from urbanlab.runs.folder import RunFolder
from urbanlab.tables.dataset import SIMULATED
from urbanlab.tables.reading.table import Table
from urbanlab.tables.writing import write_csv

if TYPE_CHECKING:
    from urbanlab.studies.efficiency.study import Efficiency
    from urbanlab.studies.grade.study import Grading
    from urbanlab.studies.typology.study import Typology

log = logging.getLogger(__name__)

NOTICE = "These cities are simulated. For your own, give table= and indicators=."


def publish(
    result: "Grading | Efficiency | Typology",
    ids: Iterable[str],
    write: Callable[..., list[str]],
    settings: Settings,
    folder: RunFolder,
    notice: str | None,
) -> None:
    boundaries = None
    if settings["boundaries"] is not None:
        from urbanlab.geo.boundaries import read_boundaries

        boundaries = read_boundaries(settings["boundaries"], ids, result.system.id, settings["boundaries_id"])
    notes = (*result.notes, *(boundaries.notes if boundaries else ()))
    conclude(notes, write(result, folder.path, boundaries, notice), folder, notice)


def conclude(notes: Iterable[str], findings: Iterable[str], folder: RunFolder, notice: str | None) -> None:
    """Print a study's notes and findings, and where its report is."""
    for note in notes:
        log.info(note)
    for line in filter(None, [*findings, notice]):
        terminal.say(line)
    terminal.say(f"Report: {folder / 'report.html'}")


def save_example(table: Table, system: dict[str, Any], folder: RunFolder) -> None:
    """The built-in inputs, as templates for the user's own."""
    write_csv(table.frame.assign(source=SIMULATED), folder / "simulated_cities.csv")
    write_text(
        yaml.safe_dump(system, sort_keys=False, default_flow_style=None), folder / "simulated_system.yaml"
    )
