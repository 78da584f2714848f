"""A first recipe, guessed from the files alone, for the user to read and edit."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from urbanlab.core.errors import UserError, absent
from urbanlab.studies.panel.guessing import Guess, link, shaped
from urbanlab.studies.panel.recipe import KEYS, matching
from urbanlab.studies.panel.sources import period_in
from urbanlab.tables.place_names import match_places
from urbanlab.tables.reading.table import Table, read_table
from urbanlab.tables.source import ReadOptions, sheet_names

_NOT_TABLES = {".yaml", ".yml", ".md", ".pdf", ".doc", ".docx", ".png", ".jpg", ".geojson", ".json", ".gpkg"}
_INTRODUCTION = """\
# A draft, guessed from the files. Check each id and time, delete the columns that you do not need, and
# rename the others on the left of the colon. A column with one name in several sources is stacked.
sources:"""
_NEXT_STEPS = """\
# places: {old name: new name}
# corrections: [{id: a place, time: 2017, a_column: missing}]
# fill: interpolate
# deflate: {columns: [gdp], index: cpi, base: 2015}
# derive:
#   gdp_per_head: gdp / population
# where: time >= 2005
"""


def files_in(patterns: Sequence[str | Path] | str | Path) -> list[Path]:
    """Each file that is named, that a * matches, or that is a table in a named folder."""
    found: list[Path] = []
    for pattern in [patterns] if isinstance(patterns, str | Path) else patterns:
        for path in matching(str(pattern), Path()):
            if not path.exists():
                raise absent(path)
            inside = matching("*", path) if path.is_dir() else [path]
            found += [each for each in inside if each == path or each.suffix.lower() not in _NOT_TABLES]
    if not found:
        raise UserError("files names no table. Give files, or the folder that holds them.")
    return list(dict.fromkeys(found))


def draft(paths: Sequence[Path]) -> tuple[str, list[str]]:
    """The text of a recipe, and why any file is only a comment in it."""
    guesses, unread = [], []
    for path in paths:
        try:
            guesses += [shaped(Guess(path, sheet, table)) for sheet, table in _tables(path)]
        except UserError as error:
            unread.append(" ".join(str(error).split()))
    # The table with the most places comes first, since the others may need its other columns of names.
    guesses.sort(key=lambda guess: -len(guess.table.frame[guess.id].drop_duplicates()) * bool(guess.id))
    link([guess for guess in guesses if not guess.problem])
    usable = [guess for guess in guesses if not guess.problem]
    reasons = [*unread, *(f"{guess.table.name}: {guess.problem}" for guess in guesses if guess.problem)]
    if not usable:
        raise UserError(" ".join(["No recipe can be drafted.", *reasons]))
    # One year among files that have none would be taken for the year of them all.
    if len({period for guess in usable for period in guess.periods}) == 1 and not all(
        g.periods for g in usable
    ):
        for guess in usable:
            guess.period = None
    taken: dict[str, list[Guess]] = {}
    lines = [_INTRODUCTION, *(line for guess in guesses for line in _entry(guess, taken))]
    return "\n".join([*lines, *(f"  # Left out: {reason}" for reason in unread), _NEXT_STEPS]), reasons


def _tables(path: Path) -> Iterator[tuple[str | None, Table]]:
    try:
        yield None, read_table(path, ReadOptions())
    except UserError:
        if len(names := sheet_names(path)) < 2:
            raise
        for name in names:
            try:
                yield name, read_table(path, ReadOptions(sheet=name))
            except UserError:
                continue


def _entry(guess: Guess, taken: dict[str, list[Guess]]) -> list[str]:
    table, own = guess.table, _identifier(guess.sheet or re.sub(r"[-_ ]*\d{4}", "", guess.path.stem))
    keys = {
        "sheet": guess.sheet,
        "id": guess.id,
        "aliases": guess.aliases,
        "time": guess.time or guess.period,
    }
    lines = [f"- path: {_quoted(str(guess.path))}"]
    lines += [f"  {key}: {_quoted(value)}" for key, value in keys.items() if value]
    if not guess.periods:
        lines.append(f"  # time: {period_in(guess.path.stem) or '<year>'}  # or else true of every period")
    headers = [name for name in table.frame if name not in (*guess.id, *guess.measures, *guess.time)]
    if guess.years:
        lines.append(f"  years: {_quoted(_free(own, own, guess, taken))}")
    if guess.measures:
        value = [name for name in headers if table.frame[name].dtype.kind == "f" and name not in guess.keys]
        values = "" if guess.years else f", values: {_quoted(value[0])}"
        lines.append(f"  pivot: {{names: {_quoted(guess.measures)}{values}}}")
    elif not guess.years:
        lines += ["  columns:", *_columns(guess, headers, own, taken)]
    if guess.problem:
        return [f"  # Left out, since {guess.problem}", *(f"  # {line}" for line in lines)]
    return [f"  {line}" for line in lines]


def _columns(guess: Guess, headers: list[str], own: str, taken: dict[str, list[Guess]]) -> Iterator[str]:
    short = {header: _short(header) for header in headers}
    counts, used = Counter(short.values()), set(KEYS)
    for header in headers:
        name = short[header] if counts[short[header]] == 1 else _identifier(header)
        while name in used:
            name += "_"
        used.add(name)
        again = header in guess.keys and any(_overlap(guess, other) for other in taken.get(name, ()))
        if header in guess.table.faults:
            yield f"    # {name}: {_quoted(header)}  # {' '.join(guess.table.faults[header].problem.split())}"
        elif not again:
            yield f"    {_quoted(_free(name, own, guess, taken))}: {_quoted(header)}"


def _free(name: str, own: str, guess: Guess, taken: dict[str, list[Guess]]) -> str:
    """A name is shared only by sources of different periods or places, which are then stacked."""
    while any(_overlap(guess, other) for other in taken.get(name, ())):
        name = f"{name}_{own if own not in name else len(taken)}"
    if not guess.problem:
        taken.setdefault(name, []).append(guess)
    return name


def _overlap(one: Guess, other: Guess) -> bool:
    if one.periods and other.periods and not one.periods & other.periods:
        return False
    regions = one.id == other.id != [] and not match_places(one.names(one.id[-1]), other.names(one.id[-1]))
    return not regions


def _short(header: str) -> str:
    """A header without its units, and without the English under Chinese."""
    bare = re.sub(r"\([^()]*\)", " ", unicodedata.normalize("NFKC", header))
    if re.search(r"[\u3400-\u9fff]", bare):
        bare = re.sub(r"(?<!\S)[!-~]+(?!\S)", " ", bare)
    return _identifier(bare if bare.strip() else header)


def _identifier(text: str) -> str:
    return re.sub(r"\W+", "_", text).strip("_") or "value"


def _quoted(value: str | list[str]) -> str:
    if isinstance(value, list):
        return _quoted(value[0]) if len(value) == 1 else f"[{', '.join(map(_quoted, value))}]"
    plain = re.fullmatch(r"[\w/][\w/.()（）%\- ]*(?<! )", value) and value != "null"
    return value if plain else json.dumps(value, ensure_ascii=False)
