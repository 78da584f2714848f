"""Which rows are aggregates: by a name that no place has, or by their numbers. In doubt, a row stays."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from urbanlab.tables.aggregates.hierarchy import find_parents
from urbanlab.tables.aggregates.places import Places, find_places
from urbanlab.tables.aggregates.sums import Sums
from urbanlab.tables.reading.text import list_rows, numbers_as_text
from urbanlab.tables.reading.vocabulary import pattern, says

_SUSPECTS = 5000
_MOST = 100_000  # places among which subtotals are sought
_KINDS = ("total", "maybe_total", "mean", "statistic", "region", "province", "union")


def find_aggregates(
    texts: dict[str, pa.Array], numbers: dict[str, np.ndarray], rows: np.ndarray, printed: bool
) -> tuple[np.ndarray, list[str]]:
    """A mask of the rows, and notes on them. A table that is laid out for print needs less proof."""
    places = find_places(texts, numbers, len(rows))
    values, size = places.values, len(places.values)
    if size < 2 or not values.shape[1]:
        return np.zeros(len(rows), bool), []
    suspects = np.arange(size)
    if size > _SUSPECTS:  # an aggregate stands at either end, or is among the largest
        largest = np.argpartition(values[:, -1], -1000)[-1000:]
        suspects = np.union1d(largest, np.r_[:100, size - 100 : size])
    named = _named(places, suspects)
    found = _by_name(named, values, printed)
    regions = named["region"] | (named["province"] & (2 * named["province"].sum() < size))
    doubtful = named["maybe_total"] | (regions & (2 * regions.sum() < size))
    if places.names and places.names[0].null_count == 1:
        doubtful[-1] |= not any(text[-1].is_valid for text in (*places.names, *places.groups))
    seeming = np.zeros(size, bool)
    while (~found).sum() > 2:  # a nation shows once its provinces are gone
        sure, equal = _by_numbers(places, ~found, suspects, doubtful, printed or bool(found.any()))
        seeming |= equal
        coded = [*((text, values) for text in places.names), *((text, values[:, 1:]) for text in places.ids)]
        for codes, measures in coded if not sure.any() and size < _MOST else ():
            parents, unproven = find_parents(codes, measures, ~found)
            # Round numbers in the first column may as well be amounts, so they raise no doubt.
            sure, seeming = sure | parents, seeming | (unproven & (measures is values))
        if not sure.any() or (found | sure).all():
            break
        found |= sure

    def note(what: str, which: np.ndarray, advice: str = "") -> list[str]:
        if not which.any():
            return []
        at = np.flatnonzero(which[places.of_row])
        labels = [*places.names, *places.groups][:2] or [numbers_as_text(values[:, 0])]
        cells = (text.take(places.of_row[at]).fill_null("").to_pylist() for text in labels)
        names = [" ".join(parts).strip() or "no name" for parts in zip(*cells, strict=True)]
        return [f"{what}: {list_rows(zip(rows[at], names, strict=True))}.{advice}"]

    return found[places.of_row], [
        *note("Left out as totals or means of other rows", found, " To keep them, set keep_rows=true."),
        *note("Kept, though named like totals, as they are no sums", doubtful & ~found & ~seeming),
        *note("Kept, though they may sum up other rows", seeming & ~found),
    ]


def _named(places: Places, suspects: np.ndarray) -> dict[str, np.ndarray]:
    """The places with each kind of telling name, and in `bare` those called just Total."""
    named = {kind: np.zeros(len(places.values), bool) for kind in (*_KINDS, "bare")}
    telling = pattern(*_KINDS).fullmatch
    for text in places.names:
        text = pc.coalesce(text, *places.groups)
        for at, name in zip(suspects.tolist(), text.take(suspects).to_pylist(), strict=True):
            if name and telling(name[:60]):
                once = pc.sum(pc.equal(text, name)).as_py() == 1  # `average` on many rows is a class
                named["bare"][at] |= name.lower() == "total"
                for kind in _KINDS:
                    named[kind][at] |= says(name, kind) and (once or (kind == "total" and places.distinct))
                named["total"][at] |= places.eurostat and says(name, "union")
    return named


def _by_name(named: dict[str, np.ndarray], values: np.ndarray, printed: bool) -> np.ndarray:
    found = named["total"] & ~named["total"].all()
    found |= named["province"] & (2 < named["province"].sum() < len(values) / 3)  # among their cities
    if 1 < (regions := named["region"]).sum() < len(values) / 2:  # listed together, apart from their places
        both = values[regions].sum(axis=0), values[~(regions | found)].sum(axis=0)
        found |= regions & ((np.isclose(*both, 2e-3, 0) & (both[0] > 0)).sum() >= min(2, values.shape[1]))
    others = np.flatnonzero(~(found | named["statistic"] | named["mean"]))
    if len(others) < 2 or len(others) == len(values):
        return found
    if named["statistic"].sum() > 1 and named["statistic"].argmax() > others[-1]:
        found |= named["statistic"]
    low, high = values[others].min(axis=0), values[others].max(axis=0)
    if not printed and found.sum() == 1 and named["bare"][row := found.argmax()]:
        # A total stands first or last or exceeds every place, and never lies below all of its parts.
        amid = others[0] < row < others[-1] and (values[row] > high).mean() <= 0.5
        found[row] = not (amid or ((values[row] > 0) & (values[row] < low)).mean() > 0.5)
    # A mean may be rounded or weighted, but it lies well inside the range of most columns.
    central = np.abs(values - values[others].mean(axis=0)) <= values[others].std(axis=0) + 1e-9
    central = (central | (values == 0) | (values > 2 * high)).mean(axis=1) > 0.6
    return found | (named["mean"] & central & (len(others) > 3) & (3 * named["mean"].sum() < len(values)))


def _by_numbers(
    places: Places, active: np.ndarray, suspects: np.ndarray, doubtful: np.ndarray, printed: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The aggregates among the active places, and those that equal the sum of all others, unproven."""
    at = np.flatnonzero(active)
    rows, sums = np.searchsorted(at, suspects[active[suspects]]), Sums(places.values.T.take(at, axis=1).T)
    whole = sums.of_group(np.zeros(len(at), int), rows)
    tests: list[tuple[np.ndarray, np.ndarray | float]] = [
        (whole, np.where(printed & (whole[1] > 1), 1e-2, 5e-4 * min(len(at) - 1, 10))),
        *((sums.of_run(rows, way), 5e-5 / len(rows)) for way in (1, -1) if len(at) < _MOST),
    ]
    for text in places.groups[:3]:
        group = text.take(at).dictionary_encode("encode").indices.to_numpy()
        tests.append((sums.of_group(group, rows), 1e-4 / (group.max() + 1)))
    hinted, enough = doubtful[at[rows]], min(2, places.values.shape[1])
    found, equal = np.zeros((2, len(active)), bool)
    for (chance, agreeing), usual in tests:
        # One column among several that disagree proves little, and nothing with only two or three parts.
        limit = np.where(agreeing < enough, np.minimum(usual, 1e-4) * (len(at) > 4), usual)
        found[at[rows]] |= (chance < limit) | (hinted & ((agreeing >= enough) | (chance < 0.05)))
    ends = np.array([0, len(at) - 1])
    found[at[ends]] |= (sums.of_mean(ends)[0] < 1e-5) & (len(at) > 5)
    equal[at[rows]] = whole[0] < np.where(whole[1] >= enough, 0.05, 0.01)
    return found, equal
