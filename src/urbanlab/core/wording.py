"""Counts and lists, as a sentence wants them."""

from collections.abc import Iterable

from urbanlab.core.full_lists import keep_in_full


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(names: Iterable[object], most: int = 8) -> str:
    """The first few names, how many more there are, and the file that lists them all."""
    texts = [str(name) for name in names]
    if len(texts) <= most:
        return ", ".join(texts)
    start = f"{', '.join(texts[:most])} and {len(texts) - most:,} more"
    try:
        return f"{start} (all in {keep_in_full(start, texts)})"
    except OSError:
        return ", ".join(texts)


def joined(names: Iterable[object]) -> str:
    """All the names, as in `a, b and c`."""
    *others, last = [str(name) for name in names] or [""]
    return f"{', '.join(others)} and {last}" if others else last
