"""The end of a study of places: a few sentences on the terminal, and the example's files."""

import logging
from collections.abc import Iterable, Sequence
from typing import Any

import yaml

from urbanlab.cli import terminal
from urbanlab.core.files import write_text
from urbanlab.runs.folder import RunFolder
from urbanlab.tables.dataset import SIMULATED
from urbanlab.tables.reading.table import Table
from urbanlab.tables.writing import write_csv

log = logging.getLogger(__name__)

NOTICE = "These cities are simulated. For your own, give table= and indicators=."


def conclude(notes: Iterable[str], findings: Sequence[str], folder: RunFolder, notice: str | None) -> None:
    """Print a study's notes and findings, and where its report is."""
    for note in notes:
        if not any(note in finding for finding in findings):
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
