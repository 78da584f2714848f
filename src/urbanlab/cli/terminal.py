"""Everything that is printed. Users' text is never taken for markup."""

import logging
import sys
from io import TextIOWrapper
from typing import TYPE_CHECKING

import rich
from rich import box
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    import pandas as pd

_WIDEST = 200


def say(text: str = "") -> None:
    rich.get_console().print(Text(text), soft_wrap=True)


def complain(text: str) -> None:
    print(text, file=sys.stderr)


def show_table(frame: "pd.DataFrame", title: str | None = None) -> None:
    from urbanlab.tables.writing import cell_text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, kind in frame.dtypes.items():
        table.add_column(Text(str(name)), justify="right" if kind.kind in "fiu" else "left", overflow="fold")
    for row in frame.itertuples(index=False):
        table.add_row(*(Text(cell_text(cell)) for cell in row))
    say(f"\n{title}" if title else "")
    console = rich.get_console()
    (console if console.is_terminal else rich.console.Console(width=_WIDEST)).print(table)
    say()


class _Handler(logging.Handler):
    """Says each thing once, however many jobs or folds it is true of."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            say(message if record.levelno < logging.WARNING else f"Warning: {message}")


def start_logging() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    logger = logging.getLogger("urbanlab")
    logger.handlers = [_Handler()]
    logger.setLevel(logging.INFO)
