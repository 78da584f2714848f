"""The places of all sources, each once, and an account of how their names were matched."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.studies.panel.sources import Reading
from urbanlab.tables.place_names import candidates, match_places, near_matches, place_key


class Places:
    """Takes the sources in order, so that a place keeps the spelling of the first that has it."""

    def __init__(self, readings: Sequence[Reading], renames: Mapping[str, str]) -> None:
        self.names: list[str] = []
        self.codes: dict[str, dict[str, int]] = {}
        """For each source, the number of the place that each of its ids names."""
        self.warnings: list[str] = []
        self._known: dict[str, set[int]] = {}
        self._doubts: dict[int, set[int]] = {}
        for reading in readings:
            self._add(reading, {**renames, **reading.source.places})
        written = {place_key(name) for codes in self.codes.values() for name in codes} if renames else set()
        for name in renames:
            if place_key(name) not in written:
                self.warnings.append(f"places: no source has a place called '{name}'.")
        self._in = np.zeros((len(readings), len(self.names)), bool)
        for row, codes in zip(self._in, self.codes.values(), strict=True):
            row[list(codes.values())] = True
        self._check_connected(readings)

    def respelled(self) -> pd.DataFrame:
        """Every name that was joined to a place that is spelt otherwise."""
        rows = [
            (source, name, self.names[place])
            for source, codes in self.codes.items()
            for name, place in codes.items()
            if name != self.names[place]
        ]
        return pd.DataFrame(rows, columns=["table", "written", "id"])

    def unmatched(self, present: np.ndarray) -> pd.DataFrame:
        """The places that some source lacks, or that may be another place under a former name.

        `present` has a row for each place and a column for each period. Two places may be one if they
        have no source in common, or no period. These come first, and places with no row last.
        """
        lacking = self._in.sum(axis=0) < len(self._in)
        partial = lacking | (present.sum(axis=1) < present.any(axis=0).sum())
        numbers = {self.names[place]: place for place in np.flatnonzero(partial).tolist()}
        groups = defaultdict(list)
        for name, place in numbers.items():
            groups[self._in[:, place].tobytes(), lacking[place] or present[place].tobytes()].append(name)
        firsts = [numbers[names[0]] for names in groups.values()]
        sources, periods = self._in.T[firsts].astype("float32"), present[firsts].astype("float32")
        timed = periods.sum(axis=1) > 0
        apart = (sources @ sources.T == 0) | (periods @ periods.T == 0) & np.outer(timed, timed)
        members = list(groups.values())
        near: dict[str, list[str]] = {}
        for names, others in zip(members, apart, strict=True):
            if others.any():
                near |= near_matches(names, [name for at in np.flatnonzero(others) for name in members[at]])
        near |= {
            self.names[place]: [self.names[other] for other in sorted(others)]
            for place, others in self._doubts.items()
        }
        tables = np.array(list(self.codes))
        listed = [place for place, name in enumerate(self.names) if lacking[place] or name in near]
        counts = self._in.sum(axis=0)
        listed.sort(
            key=lambda place: (self.names[place] not in near, not present[place].any(), counts[place])
        )
        rows = [
            (name, *(", ".join(names) for names in (tables[has], tables[~has], near.get(name, ()))))
            for name, has in ((self.names[place], self._in[:, place]) for place in listed)
        ]
        return pd.DataFrame(rows, columns=["id", "found_in", "missing_from", "perhaps"], dtype="str")

    def _add(self, reading: Reading, renames: Mapping[str, str]) -> None:
        assert reading.ids is not None
        wanted = {place_key(old): new for old, new in renames.items()}
        renamed = {name: wanted.get(place_key(name), name) for name in reading.ids.unique().tolist()}
        usual = _one_spelling(renamed, reading) if set(renamed.values()) - self._known.keys() else renamed
        names = list(dict.fromkeys(usual.values()))
        numbers, taken = {}, set[int]()
        for name, match in match_places(names, self._known).items():
            if len(self._known[match]) == 1 and not self._known[match] & taken:
                numbers[name] = min(self._known[match])
                taken.add(numbers[name])
                # Once 朝阳 has turned out to be 朝阳市, it no longer fits 朝阳区.
                if len(name) > len(match) and len(place_key(name)) > len(place_key(match)):
                    self._known[name] = self._known.pop(match)
        new, used = [name for name in names if name not in numbers], set(self.names)
        for name, others in (candidates(new, self._known) if new else {}).items():
            numbers[name] = len(self.names)
            self.names.append(f"{name} ({reading.name})" if name in used else name)
            if doubts := {place for other in others for place in self._known[other]} - taken:
                self._doubts[numbers[name]] = doubts
        self._known |= {name: {numbers[name]} for name in new}
        codes = self.codes[reading.name] = {name: numbers[usual[name]] for name in renamed}
        for aliases in reading.aliases:
            for name, alias in (
                pd.concat([reading.ids, aliases], axis=1).dropna().drop_duplicates().to_numpy()
            ):
                self._known.setdefault(alias, set()).add(codes[name])

    def _check_connected(self, readings: Sequence[Reading]) -> None:
        """Sources must share places, unless they hold the same columns and periods of different regions."""
        linked = self._in.astype("float32") @ self._in.T.astype("float32") > 0
        for one, other in combinations(range(len(readings)), 2):
            first, second = readings[one], readings[other]
            if not linked[one, other] and first.columns == second.columns:
                same_time = set(first.periods or [""]) & set(second.periods or [""])
                linked[one, other] = linked[other, one] = bool(same_time)
        reached = linked[0]
        for _ in readings:
            reached = linked[reached].any(axis=0)
        if not reached.all():
            joined = [reading for reading, yes in zip(readings, reached, strict=True) if yes]
            raise UserError(self._no_place_in_common(readings[reached.argmin()], joined))

    def _no_place_in_common(self, stray: Reading, joined: Sequence[Reading]) -> str:
        def examples(reading: Reading) -> str:
            assert reading.ids is not None
            firsts = reading.ids.drop_duplicates().head(3)
            return listing(f"'{name}' (row {reading.table.frame.index[at]})" for at, name in firsts.items())

        problem = (
            f"{stray.name} has no place in common with {listing(each.name for each in joined)}. "
            f"It has {examples(stray)}, and {joined[0].name} has {examples(joined[0])}."
        )
        names = self.codes[stray.name]
        for reading in joined:
            if column := _column_that_matches(reading, list(names)):
                return f"{problem} Its names are in {reading.name} too: give that source aliases: {column}"
        known = [name for each in joined for name in self.codes[each.name]]
        if column := _column_that_matches(stray, known):
            return f"{problem} Its column '{column}' has those names: give it id: {column}"
        near = near_matches(list(names)[:20], known)
        pairs = ", ".join([f"{name}: {others[0]}" for name, others in near.items()][:3])
        return (
            f"{problem} If they are the same places, say so, as in places: {{{pairs}}}" if near else problem
        )


def _one_spelling(renamed: Mapping[str, str], reading: Reading) -> dict[str, str]:
    """One name for each place of a source. 七台河 and 七台河市 are one if no period has them both."""
    firsts: dict[str, str] = {}
    usual = {name: firsts.setdefault(place_key(new), new) for name, new in renamed.items()}
    alike = candidates(firsts.values(), firsts.values())
    pairs = {
        tuple(others)
        for others in alike.values()
        if len(others) == 2 and alike[others[0]] == alike[others[1]]
    }
    times = [block.time for block in reading.blocks if block.time is not None]
    if not pairs or not times or reading.ids is None:
        return usual
    time = pd.concat(times)
    periods = time.groupby(reading.ids[time.index].map(usual).to_numpy()).unique()
    same = {later: first for first, later in pairs if not set(periods[first]) & set(periods[later])}
    return {name: same.get(first, first) for name, first in usual.items()}


def _column_that_matches(reading: Reading, names: list[str]) -> str | None:
    for column in reading.table.frame.columns[:10]:
        values = reading.table.labels(column).dropna().unique().tolist()
        if len(match_places(names, values)) > min(len(names), len(values)) / 2:
            return str(column)
    return None
