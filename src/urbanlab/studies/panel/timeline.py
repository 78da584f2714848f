"""The periods of all sources on one line, however each source writes them."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import listing
from urbanlab.tables.periods import in_order
from urbanlab.tables.reading.text import name_key

YEAR = r"(?P<y>1[5-9]\d\d|20\d\d|2100)"
_MONTH = r"(?P<n>0?[1-9]|1[0-2])"
_FORMS = {
    "years": rf"(?:y|yr|x|fy)?{YEAR}(?:\.0|年度?|년)?(?:\[yr\d+\]|[*†]+|\(?[bepr]\)?)?",
    "spans of two years": rf"{YEAR}[-/–](?P<n>\d\d|\d{{4}})",
    "quarters": rf"{YEAR}(?:-?q|年第?(?=.季度))(?P<n>[1-4])(?:季度)?",
    "half-years": rf"{YEAR}-?[sh](?P<n>[12])",
    "weeks": rf"{YEAR}-?w(?P<n>[0-4]?\d|5[0-3])",
    "quarters, first": rf"q(?P<n>[1-4])[-/]?{YEAR}",
    "months": rf"{YEAR}(?:[-/m年]|-m|\.?(?=\d\d$)){_MONTH}月?",
    "days": rf"{YEAR}[-/.年]{_MONTH}[-/.月](?P<d>0?[1-9]|[12]\d|3[01])日?(?:t?00:00(?::00)?)?",
}
_MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAMED_MONTH = re.compile(
    rf"(?:(?P<before>\d{{4}})-?)?(?P<month>{'|'.join(_MONTH_NAMES)})[a-z]*[-.,]?(?P<after>\d{{4}})?"
)
_NUMERALS = str.maketrans("一二三四", "1234")  # as in 第四季度
_MONTHS_IN = {"years": 12, "half-years": 6, "quarters": 3, "months": 1}


class _Period(NamedTuple):
    kind: str
    label: str
    position: float


def is_period(text: str) -> bool:
    return _parsed(text, spans=True) is not None


@dataclass(frozen=True)
class Timeline:
    kind: str
    labels: pd.Index
    """In order of time: whole numbers for years, and text such as 2020Q1 or 2020-01 for the rest."""
    positions: np.ndarray
    """Where each period lies, in years, quarters, months or days."""
    codes: Mapping[tuple[str, str], int]
    """For a source's name and a period as it writes it, the period's number in `labels`."""

    @classmethod
    def of(cls, written: Mapping[str, Collection[str]]) -> "Timeline":
        """`written` holds each source's periods. With none at all, there is one period with no name."""
        texts = {text for each in written.values() for text in each}
        if not texts:
            return cls("none", pd.Index([""]), np.zeros(1), {})
        spans = not any((period := _parsed(text, True)) and period.kind == "months" for text in texts)
        found = _one_kind(
            {
                (source, text): period
                for source, each in written.items()
                for text, period in _read(each, spans, source).items()
            }
        )
        kind = next(iter(found.values())).kind
        positions = pd.Series({period.label: period.position for period in found.values()})
        if kind == "named periods":
            order = in_order(positions.index.to_series(), listing(written)).sort_values().index
            positions = pd.Series(np.arange(len(order)), order)
        positions = positions.sort_values()
        numbers = {label: at for at, label in enumerate(positions.index)}
        labels = pd.to_numeric(positions.index) if kind in {"years", "numbers"} else positions.index
        codes = {key: numbers[period.label] for key, period in found.items()}
        return cls(kind, labels, positions.to_numpy(float), codes)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def timed(self) -> bool:
        return self.kind != "none"

    @property
    def dated(self) -> bool:
        return self.kind in _FORMS

    def find(self, text: str, where: str) -> int:
        """The number of a period that the recipe names."""
        labels = self.labels.astype(str).tolist()
        period = _parsed(text, self.kind == "spans of two years")
        for label in (text, period and period.label):
            if self.timed and label in labels:
                return labels.index(label)
        if not self.timed:
            raise UserError(f"{where}: there is no period {text}, since no source has a time.")
        if len(labels) > 3:
            raise UserError(f"{where}: there is no period {text}. They run from {labels[0]} to {labels[-1]}.")
        raise unknown("period", text, labels, where)


def _read(texts: Collection[str], spans: bool, source: str) -> dict[str, _Period]:
    parsed = {text: period for text in texts if (period := _parsed(text, spans))}
    if len(parsed) == len(texts):
        return parsed
    if len(parsed) > len(texts) / 2 and not all(re.fullmatch(r"[\d.]+", text) for text in texts):
        odd = listing(f"'{text}'" for text in texts if text not in parsed)
        raise UserError(
            f"{source}: {odd} is not a period like {next(iter(parsed))}. Leave it out with where."
        )
    ordered = in_order(pd.Series(list(texts), dtype="str"), source)
    if ordered.dtype != "category":
        whole = all(_parsed(f"{number:.15g}", spans) for number in ordered)
        return {
            text: (whole and _parsed(f"{number:.15g}", spans)) or _Period("numbers", f"{number:.15g}", number)
            for text, number in zip(texts, ordered, strict=True)
        }
    return {
        text: _parsed(label, spans) or _Period("named periods", label, 0)
        for text, label in zip(texts, ordered, strict=True)
    }


def _parsed(text: str, spans: bool) -> _Period | None:
    """With `spans`, 2011-12 is a financial year and not a December."""
    key = name_key(text).translate(_NUMERALS)
    if named := _NAMED_MONTH.fullmatch(key):
        key = f"{named['before'] or named['after']}m{_MONTH_NAMES.index(named['month']) + 1}"
    for form, pattern in _FORMS.items():
        if not (match := re.fullmatch(pattern, key)):
            continue
        year, number = int(match["y"]), int(match.groupdict().get("n", 0))
        try:
            if form == "days":
                day = np.datetime64(f"{year}-{number:02}-{int(match['d']):02}")
                return _Period(form, str(day), day.astype(int))
            if form == "weeks":
                return _Period(
                    form, f"{year}-W{number:02}", date.fromisocalendar(year, number, 1).toordinal() // 7
                )
        except ValueError:
            return None
        if form != "spans of two years":
            kind = form.removesuffix(", first")
            return _containing(kind, year, max(number * _MONTHS_IN[kind], 1))
        if spans and number in {year + 1, (year + 1) % 100}:
            return _Period(form, f"{year}-{year + 1}", year)
    return None


def _containing(kind: str, year: int, month: int) -> _Period:
    label = {"years": f"{year}", "quarters": f"{year}Q{(month + 2) // 3}", "months": f"{year}-{month:02}"}
    label["half-years"] = f"{year}S{(month + 5) // 6}"
    return _Period(kind, label[kind], (12 * year + month - 1) // _MONTHS_IN[kind])


def _one_kind(found: dict[tuple[str, str], _Period]) -> dict[tuple[str, str], _Period]:
    """Dates stand for the years, quarters or months of the other sources, if no source has two in one."""
    examples = {period.kind: key for key, period in reversed(found.items())}
    days = {key: period for key, period in found.items() if period.kind == "days"}
    for kind in _MONTHS_IN:
        coarse = {
            key: _containing(kind, int(day.label[:4]), int(day.label[5:7])) for key, day in days.items()
        }
        apart = len({(source, period) for (source, _), period in coarse.items()}) == len(coarse)
        if examples.keys() == {"days", kind} and apart:
            return found | coarse
        if examples.keys() == {"days"} and len(set(coarse.values())) == len(set(days.values())):
            return {key: day._replace(position=coarse[key].position) for key, day in days.items()}
    if len(examples) > 1:
        kinds = "; ".join(f"{source} has {kind}, such as {text}" for kind, (source, text) in examples.items())
        raise UserError(f"The periods are of different kinds: {kinds}. A panel has one kind.")
    return found
