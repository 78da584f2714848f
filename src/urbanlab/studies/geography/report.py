"""The section on geography, for any page."""

import math
from typing import Any

import pandas as pd

from urbanlab.core.wording import counted
from urbanlab.reports.figures import maps
from urbanlab.reports.headers import for_reading
from urbanlab.reports.page import Page
from urbanlab.studies.geography import figures
from urbanlab.studies.geography.methods import neighbours_of, shows_inequality
from urbanlab.studies.geography.study import Geography
from urbanlab.tables.indicators.places import names_of
from urbanlab.tables.periods import in_year, latest

MOST_PANELS = 12
_CLUSTER_COLOURS = ("#d7191c", "#abd9e9", "#2c7bb6", "#fdae61")


def add_geography(page: Page, found: Geography, aside: pd.Series | None = None) -> list[str]:
    """Add maps, clustering and inequality to a page, as far as there is data. Returns the findings.

    `aside` says in words, for rows of `found.places`, why they have no score, such as "not shrinking".
    """
    findings = []
    if found.boundaries:
        places = found.places.assign(aside=aside)
        page.names(names_of(places).set_axis(places["id"]))
        _maps(page, found, places)
        findings += _clustering(page, found, places)
    if shows_inequality(found):
        findings += _inequality(page, found)
    return findings


def _maps(page: Page, found: Geography, places: pd.DataFrame) -> None:
    page.heading("Maps")
    periods = found.distribution["time"].tolist() if "time" in places else []
    _draw(page, found, places, periods[-1:], "", in_year(found.distribution))
    if len(periods) > 1:
        shown = periods[:: -math.ceil(len(periods) / MOST_PANELS)][::-1]
        when = "every period" if shown == periods else f"{len(shown)} of {len(periods)} periods"
        _draw(page, found, places, shown, "_by_period", f" in {when}")


def _draw(
    page: Page, found: Geography, places: pd.DataFrame, periods: list[Any], suffix: str, when: str
) -> None:
    assert found.boundaries
    aside = _panels(places, "aside", periods)
    if column := found.types:
        types = sorted(places[column].dropna().unique())
        figure = maps.category_map(
            found.boundaries, _panels(places, column, periods), column, types, aside=aside
        )
        page.map(figure, f"map_{column}{suffix}", f"Types{when}.")
    column = found.score
    figure = maps.number_map(found.boundaries, _panels(places, column, periods), column, aside=aside)
    scale = ", on one scale" if len(periods) > 1 else ""
    page.map(figure, f"map_{column}{suffix}", f"{column.capitalize()}{when}{scale}, in natural breaks.")


def _panels(places: pd.DataFrame, column: str, periods: list[Any]) -> maps.Values:
    if "time" not in places:
        return places.set_index("id")[column]
    return pd.DataFrame({time: places[places["time"] == time].set_index("id")[column] for time in periods})


def _clustering(page: Page, found: Geography, places: pd.DataFrame) -> list[str]:
    from urbanlab.geo.autocorrelation import CLUSTERS, FALSE_DISCOVERIES, NO_CLUSTER

    assert found.boundaries
    assert found.autocorrelation is not None
    table, finding = found.autocorrelation, _moran_finding(found.autocorrelation, found.score)
    page.heading("Are neighbours alike?")
    page.text(f"{finding} A place's neighbours are {neighbours_of(found)}.")
    if len(table) > 1:
        caption = (
            "Moran's I in each period. A filled dot has p ≤ 0.05. The grey line is what chance would give."
        )
        page.figure(figures.autocorrelation(table), "morans_i", caption)
    page.table(
        _by_period(table),
        "z is the distance from what chance would give, in standard deviations. p is two-sided.",
        "geography",
    )
    if found.clusters is not None:
        colours = {**dict(zip(CLUSTERS, _CLUSTER_COLOURS, strict=True)), NO_CLUSTER: "#ffffff"}
        last, values = list(table.get("time", []))[-1:], found.clusters["cluster"]
        clusters, aside = _panels(found.clusters, "cluster", last), _panels(places, "aside", last)
        page.map(
            maps.choropleth(found.boundaries, clusters, colours, found.score, aside),
            "map_clusters",
            f"Local Moran's I{in_year(table)}: {values.ne(NO_CLUSTER).sum():,} of {len(values):,} places "
            f"stand out, at a false discovery rate of {FALSE_DISCOVERIES:.0%}. "
            f"Before that correction, {found.clusters['p_value'].le(0.05).sum():,} have p ≤ 0.05.",
        )
    if found.join_counts is not None and "joins" in found.join_counts:
        caption = "Join counts: the pairs of neighbours that share a type, and how many would by chance."
        page.table(_by_period(found.join_counts), caption, "join_counts")
    return [finding]


def _moran_finding(table: pd.DataFrame, score: str) -> str:
    last = table.iloc[-1]
    if pd.isna(last["morans_i"]):
        return f"Too few places on the map differ in {score}{in_year(table)} for Moran's I."
    verdict = f"Neighbours tend to {'be alike' if last['morans_i'] > last['expected'] else 'differ'}"
    verdict = verdict if last["p_value"] <= 0.05 else "There is no clear sign that neighbours are alike"
    evidence = f"Moran's I is {last['morans_i']:.3f} (p = {last['p_value']:.3f})"
    return f"{verdict} in {score}{in_year(table)}: {evidence}."


def _inequality(page: Page, found: Geography) -> list[str]:
    table, findings = found.distribution, []
    first, last = table.iloc[0], table.iloc[-1]
    earlier = f", against {first['gini']:.3f} in {table['time'].iloc[0]}" if len(table) > 1 else ""
    text = f"The Gini coefficient of {found.score} is {last['gini']:.3f}{in_year(table)}{earlier}."
    if len(table) > 1 and f"{last['gini']:.3f}" != f"{first['gini']:.3f}":
        findings.append(
            f"Places have grown {'less' if last['gini'] < first['gini'] else 'more'} unequal in "
            f"{found.score}. {text}"
        )
    regional = found.by_region is not None and last["theil"] > 1e-12
    if found.by_region is not None and regional:
        by_mean = latest(found.by_region).sort_values("mean", ascending=False, kind="stable")
        chance = (len(by_mean) - 1) / (last["places"] - 1)
        high, low = (
            f"{row.region} ({row.mean:.3f}, {counted(row.places, 'place')})"
            for row in by_mean.iloc[[0, -1]].itertuples()
        )
        findings.append(
            f"The mean {found.score}{in_year(table)} is highest in the region {high}, and lowest in {low}."
        )
        text += (
            f" By Theil's T, {last['between_regions'] / last['theil']:.0%} of the inequality lies between "
            f"regions, where chance would put about {chance:.0%}."
        )
    page.heading("How unequal are the places?")
    page.text(f"{text} Every place counts alike, whatever its size.")
    if len(table) > 1:
        caption = "The distribution in each period, with its median and quartiles."
        page.figure(
            figures.densities(found.places.dropna(subset=found.score), found.score), "distribution", caption
        )
        page.figure(figures.inequality(table), "inequality", f"Inequality of {found.score}.")
    page.table(
        _by_period(table),
        "The parts within and between regions add up to Theil's T." if regional else None,
        "inequality",
    )
    if found.by_region is not None:
        regions = latest(found.by_region).drop(columns="time", errors="ignore")
        page.table(
            for_reading(regions.sort_values("mean", ascending=False)),
            f"{found.score.capitalize()} in each region{in_year(table)}.",
            "inequality_by_region",
        )
    return findings


def _by_period(table: pd.DataFrame) -> pd.DataFrame:
    table = table.astype({"time": "str"}) if "time" in table else table
    return for_reading(table)
