"""A generator's rows, beside the real ones that it learned from."""

from pathlib import Path

from urbanlab.core.files import read_json
from urbanlab.reports.figures.generated import add_preview
from urbanlab.reports.page import Page


def add(page: Page, folder: Path) -> None:
    preview = read_json(folder / "generator.json")
    add_preview(page, preview, "drawn")
    page.notes(
        [
            *preview["notes"],
            "To draw rows: urbanlab predict run=<this folder> rows=100",
        ]
    )
