"""What a table's own cells say about its places, periods and measures, and which tables join."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import permutations
from pathlib import Path

import pandas as pd

from urbanlab.studies.panel.reshaping import year_columns
from urbanlab.studies.panel.sources import period_in
from urbanlab.studies.panel.timeline import is_period
from urbanlab.tables.place_names import match_places
from urbanlab.tables.reading.table import Table

_MEASURES = re.compile(r"(?i)measure|indicator|variable|series|item|unit|sex|age|指标")
_TIME = re.compile(r"(?i)year|yr|time|time_period|period|date|wave|年份?|年度|时间|연도")
_PART_OF_YEAR = re.compile(r"(?i)month|quarter|qtr|月份?|季度")
_KEY_COLUMNS = 8
_MOST_TRIED = 5


@dataclass
class Guess:
    path: Path
    sheet: str | None
    table: Table
    time: list[str] = field(default_factory=list)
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
            if name not in self.time
            and name not in self.table.faults
            and not is_period(name)
            and column.notna().all()
            and (column.dtype.kind != "f" or (_is_code(column) and name in frame.columns[:2]))
        ]

    @property
    def periods(self) -> set[str]:
        if self.years:
            return set(year_columns(self.table)[""])
        return set(self.table.labels(self.time[0])) if self.time else {self.period or ""} - {""}

    def tell_apart(self, columns: Sequence[str]) -> bool:
        return not self.table.frame.duplicated([*columns, *self.time]).any()

    def names(self, column: str) -> list[str]:
        return list(self.table.labels(column).unique())


def _is_code(column: pd.Series) -> bool:
    return bool(
        (column % 1 == 0).all()
        and column.min() >= 0
        and re.search(r"(?i)code|id|fips|码|号", str(column.name))
    )


def shaped(guess: Guess) -> Guess:
    """Find the periods, and the fewest columns that tell the rows apart."""
    table = guess.table
    guess.years = len(year_columns(table).get("", ())) > 1
    guess.time = [] if guess.years else _time_columns(table)
    if not guess.years and not guess.time:
        guess.period = period_in(guess.sheet or "") or period_in(guess.path.stem)
    keys = sorted(
        guess.keys, key=lambda name: (bool(_MEASURES.search(name)), table.frame[name].dtype.kind == "f")
    )
    varying = [name for name in keys if table.frame[name].nunique() > 1]
    numbers = table.frame.drop(columns=[*keys, *guess.time]).select_dtypes("number")
    options = ([list(each) for each in permutations(varying or keys, size)] for size in (1, 2, 3, 4))
    found = next((each for sized in options for each in sized if guess.tell_apart(each)), None)
    if guess.time and guess.tell_apart([]):
        return guess
    if found is None:
        guess.problem = "no column tells its rows apart."
    elif len(found) > 1 and (guess.years or numbers.shape[1] == 1) and _crossed(table.frame[found]):
        guess.id, guess.measures = found[:1], found[1:]
    else:
        guess.id = sorted(found, key=table.frame.columns.get_loc)
    return guess


def _time_columns(table: Table) -> list[str]:
    """The column of periods, and after a column of years any column of months or quarters."""
    whole = [name for name, column in table.frame.items() if column.notna().all()]
    parts = [name for name in whole if _PART_OF_YEAR.fullmatch(name)]
    for name in sorted(whole, key=lambda name: (not _TIME.fullmatch(name), name in parts))[:_KEY_COLUMNS]:
        labels = table.labels(name)
        if _TIME.fullmatch(name) or (not labels.is_unique and all(map(is_period, labels.unique()))):
            years = labels.str.fullmatch(r"\d{4}年?").all() and name not in parts
            return [name, *parts[:1]] if years else [name]
    return parts[:1]


def _crossed(keys: pd.DataFrame) -> bool:
    """Most places have most measures, whereas most states do not have most counties."""
    return bool(len(keys.drop_duplicates()) > keys.nunique().prod() / 2 or _MEASURES.search(keys.columns[1]))


def link(guesses: list[Guess]) -> None:
    """Give each file the id that matches most places of those before it. The largest group is kept."""
    groups: list[list[Guess]] = []
    for guess in (each for each in guesses if each.id):
        own = [key for key in guess.keys if guess.tell_apart([key, *guess.measures])]
        links = [
            (len(match_places(guess.names(key), other.names(known))), [known] == other.id, key, other, known)
            for group in groups
            for other in group[:_MOST_TRIED]
            for known in other.keys
            for key in own
            if len(other.id) == 1 and len(other.names(known)) > 0.9 * len(other.names(other.id[0]))
        ]
        count, _, key, other, known = max(links, key=lambda each: each[:2], default=(0, False, "", guess, ""))
        # The first file's own id is preferred to an alias that matches only a few more.
        for each in links:
            if each[1] and each[0] >= 0.95 * count > 0:
                count, _, key, other, known = each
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


def _akin(one: Guess, other: Guess) -> bool:
    """Files of different regions with the same columns, or files whose ids have several parts."""
    return one.table.frame.columns.equals(other.table.frame.columns) or len(one.id) == len(other.id) > 1
