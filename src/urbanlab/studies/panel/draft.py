"""A first recipe, guessed from the files alone, for the user to read and edit."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from pathlib import Path

import pandas as pd

from urbanlab.core.errors import UserError, absent
from urbanlab.studies.panel.recipe import KEYS, matching
from urbanlab.studies.panel.sources import period_in, year_columns
from urbanlab.studies.panel.timeline import is_period
from urbanlab.tables.place_names import match_places
from urbanlab.tables.reading.formats.kinds import read_sheets
from urbanlab.tables.reading.table import Table
from urbanlab.tables.source import ReadOptions, open_table

_NOT_TABLES = {".yaml", ".yml", ".md", ".pdf", ".doc", ".docx", ".png", ".jpg", ".geojson", ".json", ".gpkg"}
_MEASURES = re.compile(r"(?i)measure|indicator|variable|series|item|unit|sex|age|指标")
_KEY_COLUMNS = 8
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


@dataclass
class _Guess:
    path: Path
    sheet: str | None
    table: Table
    time_column: str | None = None
    period: str | None = None
    years: bool = False
    id: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    measures: list[str] = field(default_factory=list)
    problem: str | None = None

    @property
    def keys(self) -> list[str]:
        """Columns that may name places or measures: text, and codes of one width."""
        frame = self.table.frame.iloc[:, :_KEY_COLUMNS]
        return [
            name
            for name, column in frame.items()
            if name != self.time_column
            and name not in self.table.faults
            and not is_period(name)
            and column.notna().all()
            and (column.dtype.kind != "f" or (_is_code(column) and name in frame.columns[:2]))
        ]

    @property
    def periods(self) -> set[str]:
        if self.years:
            return set(year_columns(self.table)[""])
        return set(self.table.labels(self.time_column)) if self.time_column else {self.period or ""} - {""}

    def tell_apart(self, columns: Sequence[str]) -> bool:
        return not self.table.frame.duplicated([*columns, *filter(None, [self.time_column])]).any()

    def names(self, column: str) -> list[str]:
        return list(self.table.labels(column).unique())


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
            guesses += [_shaped(_Guess(path, sheet, table)) for sheet, table in _tables(path)]
        except UserError as error:
            unread.append(" ".join(str(error).split()))
    _link([guess for guess in guesses if not guess.problem])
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
    taken: dict[str, list[_Guess]] = {}
    lines = [_INTRODUCTION, *(line for guess in guesses for line in _entry(guess, taken))]
    return "\n".join([*lines, *(f"  # Left out: {reason}" for reason in unread), _NEXT_STEPS]), reasons


def _tables(path: Path) -> Iterator[tuple[str | None, Table]]:
    try:
        yield None, open_table(path, ReadOptions())
    except UserError:
        sheets, _ = read_sheets(path, path.name, None)
        if len(names := [name for name in sheets.grids if name not in sheets.hidden]) < 2:
            raise
        for name in names:
            try:
                yield name, open_table(path, ReadOptions(sheet=name))
            except UserError:
                continue


def _is_code(column: pd.Series) -> bool:
    return bool(
        (column % 1 == 0).all()
        and column.min() >= 0
        and re.search(r"(?i)code|id|fips|码|号", str(column.name))
    )


def _shaped(guess: _Guess) -> _Guess:
    """Find the periods, and the fewest columns that tell the rows apart."""
    table = guess.table
    guess.years = len(year_columns(table).get("", ())) > 1
    columns = dict.fromkeys([*table.frame.columns[:_KEY_COLUMNS], *filter(None, [table.find("year")])])
    for name in () if guess.years else columns:
        labels = table.labels(name)
        named = re.search(r"(?i)year|time|period|date|month|quarter|年|월|연도", name)
        if labels.notna().all() and (named or not labels.is_unique) and all(map(is_period, labels.unique())):
            guess.time_column = name
            break
    if not guess.years and not guess.time_column:
        guess.period = period_in(guess.sheet or "") or period_in(guess.path.stem)
    keys = sorted(
        guess.keys, key=lambda name: (bool(_MEASURES.search(name)), table.frame[name].dtype.kind == "f")
    )
    varying = [name for name in keys if table.frame[name].nunique() > 1]
    numbers = table.frame.drop(columns=[*keys, *filter(None, [guess.time_column])]).select_dtypes("number")
    options = ([list(each) for each in permutations(varying or keys, size)] for size in (1, 2, 3, 4))
    found = next((each for sized in options for each in sized if guess.tell_apart(each)), None)
    if guess.time_column and guess.tell_apart([]):
        return guess
    if found is None:
        guess.problem = "no column tells its rows apart."
    elif len(found) > 1 and (guess.years or numbers.shape[1] == 1) and _crossed(table.frame[found]):
        guess.id, guess.measures = found[:1], found[1:]
    else:
        guess.id = sorted(found, key=table.frame.columns.get_loc)
    return guess


def _crossed(keys: pd.DataFrame) -> bool:
    """Most places have most measures, whereas most states do not have most counties."""
    return bool(len(keys.drop_duplicates()) > keys.nunique().prod() / 2 or _MEASURES.search(keys.columns[1]))


def _link(guesses: list[_Guess]) -> None:
    """Give each file the id that matches most places of those before it. The largest group is kept."""
    groups: list[list[_Guess]] = []
    for guess in (each for each in guesses if each.id):
        own = [key for key in guess.keys if guess.tell_apart([key, *guess.measures])]
        links = [
            (len(match_places(guess.names(key), other.names(known))), [known] == other.id, key, other, known)
            for group in groups
            for other in group[:3]
            for known in other.keys
            for key in own
            if len(other.id) == 1 and len(other.names(known)) > 0.9 * len(other.names(other.id[0]))
        ]
        count, _, key, other, known = max(links, key=lambda link: link[:2], default=(0, False, "", guess, ""))
        # The first file's own id is preferred to an alias that matches only a few more.
        for link in links:
            if link[1] and link[0] >= 0.95 * count > 0:
                count, _, key, other, known = link
                break
        if count:
            guess.id = [key]
            other.aliases += [known] * (known not in (*other.id, *other.aliases))
        else:
            other = next((group[0] for group in groups if _akin(guess, group[0])), guess)
        if other is guess:
            groups.append([])
        next((group for group in groups if any(each is other for each in group)), groups[-1]).append(guess)
    for group in sorted(groups, key=len, reverse=True)[1:]:
        for guess in group:
            guess.problem = "it has no place in common with the others."


def _akin(one: _Guess, other: _Guess) -> bool:
    """Files of different regions with the same columns, or files whose ids have several parts."""
    return one.table.frame.columns.equals(other.table.frame.columns) or len(one.id) == len(other.id) > 1


def _entry(guess: _Guess, taken: dict[str, list[_Guess]]) -> list[str]:
    table, own = guess.table, _identifier(guess.sheet or re.sub(r"[-_ ]*\d{4}", "", guess.path.stem))
    keys = {
        "sheet": guess.sheet,
        "id": guess.id,
        "aliases": guess.aliases,
        "time": guess.time_column or guess.period,
    }
    lines = [f"- path: {_quoted(str(guess.path))}"]
    lines += [f"  {key}: {_quoted(value)}" for key, value in keys.items() if value]
    if not guess.periods:
        lines.append(f"  # time: {period_in(guess.path.stem) or '<year>'}  # or else true of every period")
    headers = [name for name in table.frame if name not in (*guess.id, *guess.measures, guess.time_column)]
    if guess.years:
        lines.append(f"  years: {_quoted(_free(own, own, guess, taken))}")
    if guess.measures:
        value = [name for name in headers if table.frame[name].dtype.kind == "f" and name not in guess.keys]
        values = "" if guess.years else f", values: {_quoted(value[0])}"
        lines.append(f"  pivot: {{names: {_quoted(guess.measures)}{values}}}")
    elif not guess.years:
        lines += ["  columns:", *_columns(guess, headers, own, taken)]
    if guess.problem:
        return [f"  # Left out, since {guess.problem}", *(f"  # {line}" for line in lines[:4])]
    return [f"  {line}" for line in lines]


def _columns(guess: _Guess, headers: list[str], own: str, taken: dict[str, list[_Guess]]) -> Iterator[str]:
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


def _free(name: str, own: str, guess: _Guess, taken: dict[str, list[_Guess]]) -> str:
    """A name is shared only by sources of different periods or places, which are then stacked."""
    while any(_overlap(guess, other) for other in taken.get(name, ())):
        name = f"{name}_{own if own not in name else len(taken)}"
    if not guess.problem:
        taken.setdefault(name, []).append(guess)
    return name


def _overlap(one: _Guess, other: _Guess) -> bool:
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
