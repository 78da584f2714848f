"""Which tables go into `word/` and `latex/`, and under what names."""

import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pandas as pd

from urbanlab.reports.headers import TABLES, for_reading, header
from urbanlab.reports.paper.fitting import columns_of
from urbanlab.reports.paper.latex import write_latex
from urbanlab.reports.paper.word import write_word

log = logging.getLogger(__name__)

# No paper prints more.
MOST_ROWS = 20_000
_LONGEST_NAME = 40


@dataclass(frozen=True)
class PaperTable:
    frame: pd.DataFrame
    title: str
    note: str | None = None
    name: str | None = None


def save_tables(
    shown: Iterable[PaperTable], results: Mapping[str, pd.DataFrame | None], folder: Path, notice: str | None
) -> list[str]:
    """Write the tables that a page shows, and those of a study's `results` that it does not show whole.

    Returns the stem of each shown table's files: its name, or failing that its title.
    """
    whole = {name: frame for name, frame in results.items() if frame is not None}
    tables: dict[str, PaperTable] = {}
    for table in shown:
        name = table.name
        if name is None or name in tables or len(whole.get(name, table.frame)) != len(table.frame):
            name = _free_name(table.title, {*whole, *tables})
        tables[name] = table
    stems = list(tables)
    for name, frame in whole.items():
        if name not in tables:
            tables[name] = _for_paper(name, frame)
    for name, table in tables.items():
        if len(table.frame) > MOST_ROWS:
            log.info(
                f"{table.title}: over {MOST_ROWS:,} rows, too many for Excel's workbook, Word and LaTeX."
            )
        elif columns := columns_of(table.frame):
            write_latex(columns, folder / f"latex/{name}.tex", table.title, notice)
            write_word(columns, folder / f"word/{name}.docx", table.title, [table.note, notice])
    return stems


def _for_paper(name: str, frame: pd.DataFrame) -> PaperTable:
    about = TABLES.get(name, {})
    if len(frame) <= MOST_ROWS:
        if keys := [key for key in about.get("order", ()) if key.removeprefix("-") in frame]:
            rising = [not key.startswith("-") for key in keys]
            frame = frame.sort_values(
                [key.removeprefix("-") for key in keys], ascending=rising, kind="stable"
            )
        frame = for_reading(frame.rename(columns={"time": "period"}))
    return PaperTable(frame, about.get("title", header(name)))


def _free_name(title: str, taken: set[str]) -> str:
    stem = "_".join(re.findall("[a-z0-9]+", title.lower()))[:_LONGEST_NAME].strip("_") or "table"
    return next(name for number in count(1) if (name := stem + f"_{number}" * (number > 1)) not in taken)
