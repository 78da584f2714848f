"""A report's figures as files."""

import warnings
from collections.abc import Mapping
from io import StringIO
from pathlib import Path

from matplotlib.figure import Figure

from urbanlab.core.files import write_text
from urbanlab.reports.figures.style import COLOURS
from urbanlab.tables.writing import printable

FORMATS = ("svg", "pdf", "png")


def save_figures(figures: Mapping[str, Figure], folder: Path, notice: str | None = None) -> dict[str, str]:
    """Write each figure under its name, with `notice` above it. Returns the text of each SVG."""
    drawn = {}
    for name, figure in figures.items():
        if notice:
            figure.suptitle(notice, fontsize=7, color=COLOURS[1], wrap=True)
        svg = StringIO()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
            figure.savefig(svg, format="svg", dpi=150, metadata={"Date": None, "Creator": None})
        drawn[name] = printable(svg.getvalue())
        write_text(drawn[name], folder / f"{name}.svg")
    return drawn
