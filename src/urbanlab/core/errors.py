"""Mistakes that the user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches

LISTED = 8


class UserError(Exception):
    """Shown as it is, with no traceback."""


def listing(names: Iterable[object]) -> str:
    """The first few names, and how many more there are."""
    texts = [str(name) for name in names]
    more = f" and {len(texts) - LISTED} more" if len(texts) > LISTED else ""
    return ", ".join(texts[:LISTED]) + more


def unknown(kind: str, name: object, choices: Iterable[object], where: str = "") -> UserError:
    """The error for a name that is not among the choices, with the nearest one."""
    by_folded = {str(choice).casefold(): str(choice) for choice in choices}
    nearest = get_close_matches(str(name).casefold(), by_folded, n=1, cutoff=0.5)
    hint = (
        f"Did you mean '{by_folded[nearest[0]]}'?" if nearest else f"Choices: {listing(by_folded.values())}."
    )
    return UserError(f"{where + ': ' if where else ''}unknown {kind} '{name}'. {hint}")
