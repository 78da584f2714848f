"""Mistakes that the user can put right."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from urbanlab.core.wording import listing

_MOST_CHOICES = 20


class UserError(Exception):
    """A mistake in a file or an option. The command line shows its message, with no traceback."""


def nearest(name: object, choices: Iterable[object]) -> str | None:
    """The choice that has the name as one of its words, as `model.lr` has `lr`, or else one spelt like it."""
    by_folded, wanted = {str(choice).casefold(): str(choice) for choice in choices}, str(name).casefold()
    fuller = sorted((choice for choice in by_folded if wanted in re.split(r"[._/]", choice)), key=len)
    found = fuller or get_close_matches(wanted, by_folded, n=1, cutoff=0.6)
    return by_folded[found[0]] if found else None


def unknown(kind: str, name: object, choices: Iterable[object], where: str = "") -> UserError:
    """The error for a name that is not among the choices, with the nearest one."""
    known = [str(choice) for choice in choices]
    if "," in str(name) and {part.strip() for part in str(name).split(",")} <= set(known):
        hint = f"A list needs brackets: [{name}]."
    elif near := nearest(name, known):
        hint = f"Did you mean '{near}'?"
    else:
        hint = f"Choices: {listing(known, _MOST_CHOICES)}."
    return UserError(f"{where + ': ' if where else ''}unknown {kind} '{name}'. {hint}")


def absent(path: Path, kind: str = "file") -> UserError:
    """The error for a path that leads nowhere, with the nearest name beside it."""
    near = nearest(path.name, (other.name for other in path.parent.glob("*")))
    return UserError(f"There is no {kind} {path}.{f' Did you mean {path.with_name(near)}?' if near else ''}")
