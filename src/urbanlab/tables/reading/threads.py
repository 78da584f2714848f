"""Work on several columns at once, which Arrow allows by releasing the interpreter's lock."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

import pyarrow as pa

Item = TypeVar("Item")
Result = TypeVar("Result")

_LONG = 20_000


def map_columns(work: Callable[[Item], Result], columns: Iterable[Item], rows: int) -> Iterator[Result]:
    """Results in order. Columns are taken a few at a time, so that a lazy source stays lazy."""
    threads, remaining = pa.cpu_count(), iter(columns)
    if rows < _LONG or threads == 1:
        yield from map(work, remaining)
        return
    with ThreadPoolExecutor(threads) as pool:
        while batch := list(islice(remaining, 4 * threads)):
            yield from pool.map(work, batch)
