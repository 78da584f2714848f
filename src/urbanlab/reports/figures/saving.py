"""A report's figures as files: SVG for the page, and PDF and PNG for a paper."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from matplotlib.figure import Figure

from urbanlab.core.files import write_bytes, write_text
from urbanlab.reports.figures.converting import to_pdf, to_png
from urbanlab.reports.figures.drawing import draw
from urbanlab.reports.figures.style import COLOURS, report_style

FORMATS = ("svg", "pdf", "png")


def save_figures(figures: Mapping[str, Figure], folder: Path, notice: str | None = None) -> dict[str, str]:
    """Write each figure under its name, with `notice` above it. Returns the text of each SVG."""
    drawn, saved = {}, []
    # The converters release the interpreter, so a second core runs them while the next figure is drawn.
    with report_style(), ThreadPoolExecutor(1) as converter:
        for name, figure in figures.items():
            if notice:
                figure.suptitle(notice, fontsize=7, color=COLOURS[1], wrap=True)
            drawn[name] = draw(figure)
            saved.append(converter.submit(_write, drawn[name], folder, name))
    for files in saved:
        files.result()
    return drawn


def _write(svg: str, folder: Path, name: str) -> None:
    write_text(svg, folder / f"{name}.svg")
    write_bytes(pdf := to_pdf(svg), folder / f"{name}.pdf")
    write_bytes(to_png(pdf), folder / f"{name}.png")
