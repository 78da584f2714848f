"""Look-ups in `vocabulary.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path

TRANSLATION = r"(?<=[\u3400-\u9fff]) ?[A-Za-z][a-z'’][A-Za-z'’ ]+"  # as in 河北省 Hebei
_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _in_any_case(kind: str) -> list[str]:
    forms = (str.lower, str.upper, str.title, str.capitalize)
    return [form(mark) for mark in _WORDS["missing"][kind] for form in forms]


# Nan is a province of Thailand, and NAN an airport.
MISSING_ANYWHERE = frozenset([*_in_any_case("anywhere"), "nan", "NaN", "null", "NULL"])
MISSING_SIGNS = MISSING_ANYWHERE.union(_in_any_case("signs"))
MISSING_AMONG_NUMBERS = MISSING_SIGNS.union(_in_any_case("words"))
WITHHELD: list[str] = _WORDS["missing"]["withheld"]
MULTIPLIERS: dict[str, int] = _WORDS["multipliers"]


@cache
def pattern(*kinds: str) -> re.Pattern[str]:
    forms = "|".join(form for kind in kinds for form in _WORDS[kind])
    return re.compile(f"(?:{forms})(?:{TRANSLATION})?", re.I | re.S)


def says(text: str, *kinds: str) -> bool:
    """Whether the whole text is of one of these kinds."""
    return bool(pattern(*kinds).fullmatch(text[:200]))


def year_in(text: str) -> str:
    """The year, or span of years, that a cell names: 2019 for `2019年`. Empty if there is none."""
    return found[1] if (found := pattern("year").fullmatch(text)) else ""


def are_units(words: list[str], known: bool = False) -> bool:
    """Whether most of the words are units. Unless they must be `known`, brackets or a slash are enough."""
    kinds = ("unit",) if known else ("unit", "bracketed", "ratio")
    units = sum(len(word) < 40 and says(word, *kinds) and not says(word, "rough_value") for word in words)
    return 2 * units > len(words)
