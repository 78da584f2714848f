"""The cells of a sheet as text, before anything is known of their layout."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from urbanlab.tables.reading.text import flags, trimmed
from urbanlab.tables.reading.threads import map_columns

LISTED_ROWS = 40


@dataclass(frozen=True)
class Grid:
    """Trimmed text cells, null where empty. No row is wholly empty."""

    name: str
    columns: list[pa.Array]
    rows: np.ndarray  # each row's number in the file, from 1
    spans: dict[tuple[int, int], int] = field(default_factory=dict)  # (row number, column) -> merged width
    fields: np.ndarray | None = None  # in a text file, how many fields each row has
    separator: str | None = None

    @classmethod
    def of(
        cls, name: str, columns: Iterable[pa.Array | pa.ChunkedArray], height: int, first_row: int = 1
    ) -> "Grid":
        cells = list(map_columns(trimmed, columns, height))
        grid = cls(name, cells, np.arange(height) + first_row)
        return grid.take(np.flatnonzero(grid.filled.any(axis=0)))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def filled(self) -> np.ndarray:
        """Which cells hold something, by column and then row."""
        filled = np.ones((len(self.columns), len(self)), bool)
        for at, column in enumerate(self.columns):
            if column.null_count:
                filled[at] = flags(column.is_valid())
        return filled

    def take(self, positions: np.ndarray) -> "Grid":
        """The rows at these rising positions. One unbroken run of rows is not copied."""
        if len(positions) == len(self):
            return self
        if len(positions) and positions[-1] - positions[0] == len(positions) - 1:
            columns = [column.slice(positions[0], len(positions)) for column in self.columns]
        else:
            indices = pa.array(positions, pa.int64())
            columns = [column.take(indices) for column in self.columns]
        fields = None if self.fields is None else self.fields[positions]
        return replace(self, columns=columns, rows=self.rows[positions], fields=fields)

    def cells(self, position: int) -> list[str | None]:
        return [column[position].as_py() for column in self.columns]

    def first_cell(self, position: int) -> str:
        return str(self.columns[self.filled[:, position].argmax()][position].as_py())

    def list_rows(self, positions: Iterable[int]) -> str:
        """`rows 3 (East), 9 (West)`."""
        at = list(positions)
        shown = ", ".join(f"{self.rows[row]} ({shortened(self.first_cell(row))})" for row in at[:LISTED_ROWS])
        more = f" and {len(at) - LISTED_ROWS:,} more" if len(at) > LISTED_ROWS else ""
        return f"{'row' if len(at) == 1 else 'rows'} {shown}{more}"


@dataclass(frozen=True)
class Sheets:
    """The sheets of a file by name, each read when it is called."""

    grids: dict[str, Callable[[], Grid]]
    hidden: frozenset[str] = frozenset()
    notes: tuple[str, ...] = ()


def shortened(text: str, length: int = 40) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in text[: length + 1])
    return text if len(text) <= length else text[: length - 1] + "…"
