"""Counts and lists, as a sentence wants them."""

from collections.abc import Iterable

from urbanlab.core.full_lists import keep_in_full


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float, decimals: int = 1) -> str:
    """Only the whole shows as 100%.

    >>> percent(0.9996), percent(0.996, 0), percent(1.0)
    ('99.9%', '99%', '100.0%')
    """
    return f"{share if share >= 1 - 1e-12 else min(share, 1 - 0.01 / 10**decimals):.{decimals}%}"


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
