"""A progress bar for loops that turn out to be long."""

import logging
import time
from collections.abc import Collection, Iterator
from typing import TypeVar

log = logging.getLogger(__name__)

T = TypeVar("T")
PATIENCE = 1.0


def tracked(items: Collection[T], label: str) -> Iterator[T]:
    """Yield the items. After a second, show a bar for the rest, if the logger is at level INFO."""
    remaining, start = iter(items), time.monotonic()
    for done, item in enumerate(remaining, 1):
        yield item
        if done < len(items) and time.monotonic() - start > PATIENCE and log.isEnabledFor(logging.INFO):
            import rich.progress

            unseen = not (rich.get_console().is_terminal or rich.get_console().is_jupyter)
            yield from rich.progress.track(remaining, label, len(items), done, transient=True, disable=unseen)
