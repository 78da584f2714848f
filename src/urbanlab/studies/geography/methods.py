"""What a methods paragraph says of a score's geography."""

from urbanlab.reports.methods import cite
from urbanlab.studies.geography.study import Geography


def shows_inequality(found: Geography) -> bool:
    return "theil" in found.distribution and (len(found.distribution) > 1 or found.by_region is not None)


def neighbours_of(found: Geography) -> str:
    from urbanlab.geo.neighbours import NEAREST

    assert found.boundaries
    if found.boundaries.of_polygons:
        return "places that touch, or for an island the nearest place"
    return f"the {NEAREST} nearest places"


def geography_methods(found: Geography) -> list[str | None]:
    parts = ", which was split within and between regions" * (found.by_region is not None)
    unequal = f"Inequality was measured by the Gini coefficient and Theil's T {cite('theil1967')}{parts}."
    sentences: list[str | None] = [unequal if shows_inequality(found) else None]
    if found.autocorrelation is None or found.autocorrelation["morans_i"].isna().all():
        return sentences
    from urbanlab.geo.autocorrelation import FALSE_DISCOVERIES, SHUFFLES

    joins = found.join_counts is not None and "joins" in found.join_counts
    return [
        *sentences,
        "Spatial autocorrelation was tested by Moran's I "
        f"{cite('moran1950')}{', and that of the types by join counts' * joins}, with {SHUFFLES} "
        f"permutations and row-standardised weights; neighbours were {neighbours_of(found)}.",
        f"Local clusters {cite('anselin1995')} were found at a false discovery rate of "
        f"{FALSE_DISCOVERIES:.0%} "
        f"{cite('benjamini1995')}." * (found.clusters is not None),
    ]
