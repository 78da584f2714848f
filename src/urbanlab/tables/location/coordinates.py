"""A table's two columns of coordinates: finding them by name, and judging what they hold."""

import logging
import re
from collections.abc import Iterable, Sequence

import numpy as np

from urbanlab.core.errors import UserError
from urbanlab.core.wording import counted, listing
from urbanlab.tables.location.points import Location
from urbanlab.tables.reading.table import Table

log = logging.getLogger(__name__)

# Alone, or with a word such as `centroid_lon`, `INTPTLAT` or `Latitude (°N)`.
_EAST = re.compile(r"longitud[e]?|(?<![a-z])(intpt)?(lon|lng|long)(?![a-z])|经度|経度|경도", re.IGNORECASE)
_NORTH = re.compile(r"latitud[e]?|(?<![a-z])(intpt)?lat(?![a-z])|纬度|緯度|위도", re.IGNORECASE)
# Fewer rows than this off the globe are misprints, and more are another kind of coordinates.
_MISPRINTS = 0.1
# Nobody lives beyond it, so an x and y that pass it are no degrees.
_FAR_NORTH = 80


def usual_columns(table: Table, ignored: Iterable[str] = ()) -> tuple[str, ...]:
    """The one pair of numbers whose names are alike but for longitude and latitude, or nothing."""
    names = table.frame.select_dtypes("number").columns.union(list(table.faults)).difference(list(ignored))
    east, north = (
        {axis.sub("", name).casefold(): name for name in names if axis.search(name)}
        for axis in (_EAST, _NORTH)
    )
    stems = [""] if "" in east and "" in north else [stem for stem in east if stem in north]
    if not stems:  # such as `lon (°E)` beside `lat (°N)`
        east, north = ({re.split("[(（]", stem)[0]: axis[stem] for stem in axis} for axis in (east, north))
        stems = [stem for stem in east if stem in north]
    return (east[stems[0]], north[stems[0]]) if len(stems) == 1 else ()


def named_columns(table: Table, names: object) -> tuple[str, ...]:
    """The user's two columns, with the one that runs east first."""
    if isinstance(names, str) or not isinstance(names, Sequence) or len(set(names)) != 2:
        raise UserError(
            f"data.coordinates names two columns, as in 'data.coordinates=[lon,lat]', not {names}."
        )
    first, second = (table.column(str(name)) for name in names)
    backwards = (_NORTH.search(first) and _EAST.search(second)) or (first + second).casefold() == "yx"
    return (second, first) if backwards else (first, second)


def read_location(table: Table, columns: tuple[str, ...], notes: list[str]) -> Location:
    """Degrees where the numbers can be degrees, if need be the other way round, and else a plane."""
    pairs = np.column_stack([table.numbers(name).to_numpy() for name in columns])
    called_degrees = all(any(map(axis.search, columns)) for axis in (_EAST, _NORTH))
    pairs[np.isnan(pairs).any(axis=1)] = np.nan
    where, given = f"{table.name}, columns '{columns[0]}' and '{columns[1]}'", pairs[~np.isnan(pairs[:, 0])]

    def warn(note: str) -> None:
        notes.append(note)
        log.warning(note)

    def off_the_globe(pairs: np.ndarray) -> np.ndarray:
        return (np.abs(pairs) > [360, 90 if called_degrees else _FAR_NORTH]).any(axis=1)

    allowed = _MISPRINTS * len(given) if called_degrees else 0
    if off_the_globe(given).sum() > allowed:
        if called_degrees and off_the_globe(given[:, ::-1]).sum() <= allowed:
            warn(
                f"{where}: the latitudes pass 90, so the two are swapped. They are read the other way round."
            )
            pairs, columns = pairs[:, ::-1].copy(), columns[::-1]
        else:
            note = f"{where}: these are no degrees, so they are read as projected: x and y on a plane."
            (warn if called_degrees else notes.append)(note)
            return Location(pairs, degrees=False, columns=columns)
    # Geocoders write 0, 0 for an address that they did not find.
    if (wrong := off_the_globe(pairs) | ((pairs == 0).all(axis=1) & called_degrees)).any():
        rows = listing(table.frame.index[wrong])
        warn(f"{where}: off the globe or at 0, 0, and so unknown, in {counted(wrong.sum(), 'row')}: {rows}.")
        pairs[wrong] = np.nan
    return Location(pairs, degrees=True, columns=columns)
