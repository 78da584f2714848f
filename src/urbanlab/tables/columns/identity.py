"""Finding the columns that name places, so that none becomes an indicator or straddles a split."""

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import counted, listing
from urbanlab.tables.columns.keys import CODE, PLACE, are_codes, distinct_pairs, is_whole, may_name_places
from urbanlab.tables.columns.near_copies import exact_copies, joined, near_copies
from urbanlab.tables.columns.repeats import Repeats, are_the_classes
from urbanlab.tables.spellings import spelling_keys
from urbanlab.tables.target import Target

# Text with more values than this is more likely a list of places than a category.
_SEEN = 1000
_MOST_CATEGORIES = 40


def find_place_column(
    frame: pd.DataFrame, time: pd.Series | None, repeats: Repeats | None, where: str
) -> str | None:
    """The column that names the places, or None where each row is its own place.

    Where rows that share a name have nothing else in common, a column that tells them apart is taken.
    """
    if repeats and repeats.column in frame:
        return repeats.column
    periods = pd.Series(0, index=frame.index) if time is None else time
    panel = periods.nunique() > 1 and not repeats
    sizes = {
        name: frame[name].nunique() for name in frame if name != periods.name and may_name_places(frame[name])
    }
    told_apart = {name: distinct_pairs(frame[name], periods) for name in sizes}
    naming = [name for name in sizes if told_apart[name] >= 0.7 * len(frame)]
    naming = naming or [name for name, size in sizes.items() if size >= 10 and PLACE.search(name)]
    found = min(
        naming,
        key=lambda name: (
            panel and sizes[name] == len(frame),
            told_apart[name] < len(frame),
            sizes[name],
            frame[name].dtype == "float64",
        ),
        default=None,
    )
    if repeats or (found and (not panel or sizes[found] < len(frame))):
        return found
    suspects = [name for name, size in sizes.items() if _MOST_CATEGORIES < size < len(frame)]
    if suspects or (panel and not found):
        cause = f"column '{suspects[0]}' may name places that repeat" if suspects else "the rows span years"
        raise UserError(
            f"{where}: {cause}. Give data.id=<the column that names the places>, "
            "or data.id=false if every row is a place of its own."
        )
    return found


def other_names(frame: pd.DataFrame, ids: pd.Series) -> list[str]:
    """Columns that only name the place, a part of it or the row, such as a code beside a name."""
    first = ~ids.duplicated().to_numpy()
    places = int(first.sum())

    def may_name(column: pd.Series) -> bool:
        return may_name_places(column) or (is_whole(column) and are_codes(column.to_numpy()[first]))

    sizes = {name: frame[name].nunique() for name in frame if may_name(frame[name])}
    return [
        name
        for name, size in sizes.items()
        if (size >= max(0.7 * places, 5) and distinct_pairs(frame[name], ids) <= 1.1 * max(places, size))
        or (size >= max(0.3 * places, _MOST_CATEGORIES) and distinct_pairs(frame[name], ids) == places)
    ]


def names_by_id(columns: pd.DataFrame, ids: np.ndarray) -> pd.Series | None:
    """Where the ids hold digits: the first of the columns that is in words. Namesakes also get their id."""
    worded = [name for name in columns if not _are_coded(columns[name])]
    if not (worded and _are_coded(pd.Series(ids[:_SEEN]))):
        return None
    names = columns[worded[0]].astype("str").set_axis(ids).dropna()
    names = names[~names.index.duplicated(keep="last")]
    return names.mask(names.duplicated(keep=False), names + " (" + names.index.astype("str") + ")").rename(
        worded[0]
    )


def _are_coded(column: pd.Series) -> bool:
    return column.head(_SEEN).astype("str").str.contains(r"\d").mean() > 0.5


def same_places(
    ids: pd.Series,
    named: bool,
    aliases: pd.DataFrame,
    repeats: Repeats | None,
    indicators: pd.DataFrame,
    target: Target | None,
) -> tuple[np.ndarray | None, list[str]]:
    """One id for all the rows of one place, where their ids differ, and what shows that they are one."""
    codes, names = pd.factorize(ids)
    groups, evidence = joined(codes), []

    def join(labels: np.ndarray, reason: str) -> None:
        nonlocal groups
        if (moved := np.flatnonzero((merged := joined(groups, labels)) != groups)).size:
            pairs = zip(ids.iloc[merged[moved[:100]]], ids.iloc[moved[:100]], strict=True)
            some = list(dict.fromkeys(f"{one} and {other}" for one, other in pairs))[:3]
            evidence.append(f"{counted(len(moved), 'row')} by {reason}, such as {listing(some)}")
            groups = merged

    if named:
        join(spelling_keys(names)[codes], "spelling")
    if (code := _joining_code(aliases, ids)) is not None:
        join(code.to_numpy(), f"column '{code.name}'")
    if repeats:
        join(repeats.labels.to_numpy(), repeats.evidence)
    join(exact_copies(indicators), "being copies")
    numbers, (places, firsts) = indicators.select_dtypes("number"), pd.factorize(groups)
    means = numbers if len(firsts) == len(ids) else numbers.groupby(places).mean()
    alike = np.arange(len(means))
    if not means.empty:  # equal rows have been judged, and may be equal by chance
        distinct = np.flatnonzero(
            ~pd.util.hash_pandas_object(means.astype("float32"), index=False).duplicated()
        )
        alike[distinct] = distinct[near_copies(means.iloc[distinct])]
    if not are_the_classes(len(pd.unique(alike)), target):
        join(alike[places], "being near copies")
    if not evidence:
        return None, []
    # The least id stands for a place, so that the order of the rows does not change the split.
    ranks, ordered = pd.factorize(ids, sort=True)
    return ordered.to_numpy(dtype=object)[pd.Series(ranks).groupby(groups).transform("min")], evidence


def _joining_code(names: pd.DataFrame, ids: pd.Series) -> pd.Series | None:
    """In a panel, a code that joins ids which are one place under several names."""
    for name, code in names.items():
        coded = CODE.search(str(name)) and not code.hasnans
        if coded and code.nunique() < ids.nunique() == distinct_pairs(code, ids) < len(ids):
            return code
    return None
