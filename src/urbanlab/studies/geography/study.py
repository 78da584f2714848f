"""The statistics of a score's geography. Only those that need boundaries load the geo extra."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from urbanlab.core.wording import listing
from urbanlab.methods.inequality import gini, theil, theil_between
from urbanlab.tables.indicators.places import names_of
from urbanlab.tables.periods import in_year, latest

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

    from urbanlab.geo.boundaries import Boundaries


@dataclass(frozen=True)
class Geography:
    places: pd.DataFrame
    score: str
    types: str | None
    distribution: pd.DataFrame
    """For each period, the scores' quartiles and inequality, within and between regions if there are any."""
    by_region: pd.DataFrame | None
    boundaries: "Boundaries | None" = None
    autocorrelation: pd.DataFrame | None = None
    """Moran's I for each period."""
    clusters: pd.DataFrame | None = None
    """Each place's local cluster in the latest period."""
    join_counts: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()

    @property
    def tables(self) -> dict[str, pd.DataFrame | None]:
        """By the names of their files."""
        return {
            "geography": self.autocorrelation,
            "clusters": self.clusters,
            "join_counts": self.join_counts,
            "inequality": self.distribution,
            "inequality_by_region": self.by_region,
            "unmatched": self.boundaries.unmatched if self.boundaries else None,
        }


def join_boundaries(
    source: "str | Path | GeoDataFrame | None", ids: Iterable[str], id_column: str | None, key: str | None
) -> "Boundaries | None":
    """The user's map, if there is one, joined to the table's ids."""
    if source is None:
        return None
    from urbanlab.geo.boundaries import read_boundaries

    return read_boundaries(source, ids, id_column, key)


def geography(
    places: pd.DataFrame, score: str, boundaries: "Boundaries | None", seed: int, types: str | None = None
) -> Geography:
    """Describe the column `score`, and count the joins of the column `types`.

    `places` has `id` and perhaps `name`, `time` and `region`. A score may be missing, but is not negative.
    """
    scored = places.dropna(subset=score)
    if scored.empty:
        return Geography(places, score, types, scored.filter(["time"]), None)
    regional = "region" in scored and scored["region"].nunique() > 1
    distribution = _each(scored, ["time"], lambda rows: _distribution(rows, score, regional))
    by_region = (
        _each(scored, ["time", "region"], lambda rows: _distribution(rows, score)) if regional else None
    )
    found = Geography(places, score, types, distribution, by_region)
    if regional and len(lacking := names_of(scored[scored["region"].isna()]).unique()):
        note = f"With no region, so counted as one more region for inequality: {listing(lacking)}."
        found = replace(found, notes=(note,))
    return _in_space(found, boundaries, seed) if boundaries else found


def _each(places: pd.DataFrame, keys: list[str], describe: Callable[[pd.DataFrame], Any]) -> pd.DataFrame:
    """The rows that `describe` gives for each group of those `keys` that the table has."""
    if not (keys := [key for key in keys if key in places]):
        return pd.DataFrame(describe(places))
    parts = [
        pd.DataFrame(describe(rows)).assign(**dict(zip(keys, group, strict=True)))
        for group, rows in places.groupby(keys)
    ]
    table = pd.concat(parts, ignore_index=True).astype(places.dtypes[keys].to_dict())
    return table[[*keys, *table.columns.drop(keys)]]


def _distribution(rows: pd.DataFrame, score: str, regional: bool = False) -> list[dict[str, float]]:
    values = rows[score].to_numpy(float)
    quartiles = (
        rows[score].quantile([0.25, 0.5, 0.75]).set_axis(["lower_quartile", "median", "upper_quartile"])
    )
    found = {"places": len(values), "mean": values.mean(), **quartiles}
    if values.sum() > 0:
        found |= {"gini": gini(values), "theil": theil(values)}
        if regional:
            between = theil_between(values, pd.factorize(rows["region"])[0])
            found |= {"within_regions": max(found["theil"] - between, 0), "between_regions": between}
    return [found]


def _in_space(found: Geography, boundaries: "Boundaries", seed: int) -> Geography:
    from urbanlab.geo import autocorrelation as spatial
    from urbanlab.geo.neighbours import Neighbours

    neighbours, scored = Neighbours(boundaries), found.places.dropna(subset=found.score)

    def moran(rows: pd.DataFrame) -> list[dict[str, float]]:
        links = neighbours.among(values := rows.set_index("id")[found.score])
        return [
            {"places": len(links.ids), "islands": len(links.islands), **spatial.morans_i(values, links, seed)}
        ]

    def joins(rows: pd.DataFrame) -> pd.DataFrame:
        links = neighbours.among(types := rows.set_index("id")[found.types])
        return spatial.join_counts(types, links, seed) if len(links.ids) >= spatial.FEWEST else pd.DataFrame()

    last = latest(scored).set_index("id")
    links, clusters, notes = neighbours.among(last[found.score]), None, [*boundaries.notes, *found.notes]
    if spatial.testable(last[found.score], links):
        local = spatial.local_clusters(last[found.score], links, seed)
        clusters = last.filter(["name", "time", found.score]).join(local, how="inner").reset_index(names="id")
    else:
        notes.append(
            f"Moran's I needs {spatial.FEWEST} places on the map whose scores differ{in_year(last)}."
        )
    if len(islands := names_of(last.loc[links.islands].reset_index(names="id"))):
        notes.append(
            f"Islands{in_year(last)}, which touch no other scored place and are linked to the nearest "
            f"({len(islands):,}): {listing(islands)}."
        )
    return replace(
        found,
        boundaries=boundaries,
        autocorrelation=_each(scored, ["time"], moran),
        clusters=clusters,
        join_counts=_each(found.places.dropna(subset=found.types), ["time"], joins) if found.types else None,
        notes=tuple(notes),
    )
