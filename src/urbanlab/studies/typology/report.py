"""The files and the report of `typology`."""

from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.files import write_json
from urbanlab.core.wording import counted, percent
from urbanlab.reports.figures.maps import number_map
from urbanlab.reports.figures.som import MOST_PLANES, component_planes, unit_figure
from urbanlab.reports.headers import for_reading
from urbanlab.reports.methods import SIMULATED_DATA
from urbanlab.reports.page import Page
from urbanlab.reports.table_files import write_tables
from urbanlab.studies.geography.report import add_geography
from urbanlab.studies.scaled_methods import WEIGHTS_CAPTION
from urbanlab.studies.typology import figures
from urbanlab.studies.typology.methods import typology_methods, voters
from urbanlab.studies.typology.study import Typology
from urbanlab.tables.indicators.places import names_of
from urbanlab.tables.periods import in_year, latest

TABLES = ("types", "summary", "weights", "profiles", "contributions", "regions", "sizes", "units", "left_out")


def write_typology(result: Typology, folder: Path, notice: str | None = None) -> list[str]:
    """Returns the findings, a sentence each. `notice` says that the data is simulated."""
    tables = {name: getattr(result, name) for name in TABLES}
    tables |= {name: table for name in ("filled", "outliers") if len(table := getattr(result, name))}
    tables |= result.spatial.tables
    write_tables(tables, folder / "typology.xlsx", notice)
    write_json(result.metrics | {"notice": notice}, folder / "metrics.json")

    lead, summary = _lead(result), result.summary
    colours = figures.type_colours(summary)
    title = (
        "Which places shrink, and in what ways?"
        if result.options.before
        else "What types of place are there?"
    )
    page = Page(title, lead, notice, ["types", "sofm", "indices", "geography"])
    page.heading("The types")
    page.text(
        "Type 1 has the highest score. "
        "Each description sets the type's means against those of all typed places."
    )
    some = [f"The charts show the {len(colours)} largest types, and the tables all."] * (
        len(colours) < len(summary)
    )
    page.table(_readable(summary.dropna(axis=1, how="all")), " ".join(some) or None, "summary")
    spatial = _geography(page, result)
    if result.system.region:
        page.heading("Types by region")
        page.figure(figures.regions(result.regions.iloc[:-1], colours), "regions", "Typed places by region.")
        page.table(
            _counts_with_shares(result.regions), "A type's share is of the region's typed places.", "regions"
        )
    _profiles(page, result, colours)
    _map_of_units(page, result)
    _sizes(page, result.sizes)
    page.heading("Weights")
    page.table(_readable(result.weights), WEIGHTS_CAPTION, "weights")
    _places(page, result)
    page.heading("Notes on the data")
    page.notes(result.notes)
    shown = summary[summary["type"].isin(colours.index)].itertuples()
    findings = [
        *(f"Type {row.type} ({row.places:,}, such as {row.typical}). {row.description}" for row in shown),
        *some,
        _firmness(result),
        *spatial,
    ]
    page.findings(findings)
    page.methods([SIMULATED_DATA if notice else None, *typology_methods(result)])
    page.save(folder / "report.html", tables)
    return [lead, *findings]


def _lead(result: Typology) -> str:
    types, metrics, options = result.types, result.metrics, result.options
    what = "place-years" if result.system.time else "places"
    grouped = f"fall into {counted(int(metrics['types']), 'type')}."
    if not options.before:
        return f"The {metrics['typed']:,} {what} {grouped}"
    count, most = types["shrinking"].sum(), types.nsmallest(1, "change")
    limit = f" by more than {options.threshold:.1%}" if options.threshold else ""
    subject = "They" if count == metrics["typed"] else f"The {metrics['typed']:,} with enough data"
    return (
        f"{count:,} of {len(types):,} {what} shrink{limit} from {options.before} to {options.after}, "
        f"{names_of(most).iloc[0]} most{in_year(most)} ({most['change'].iloc[0]:.1%}). {subject} {grouped}"
    )


def _firmness(result: Typology) -> str:
    if pd.isna(stability := result.metrics["stability"]):
        return "A single start says nothing of how firm the types are."
    maps = voters(result.options.consensus, int(result.metrics["starts"]))
    return f"Mean stability is {percent(stability)}: that is how often {maps} give a place the same type."


def _geography(page: Page, result: Typology) -> list[str]:
    types, boundaries = result.types, result.spatial.boundaries
    if boundaries and result.options.before:
        shown = latest(types)
        change = number_map(
            boundaries, shown.set_index("id")["change"], "change", diverging=True, percent=True
        )
        page.heading("Change of population")
        page.map(
            change, "map_change", f"From {result.options.before} to {result.options.after}{in_year(shown)}."
        )
    growing = types["shrinking"].eq(False).fillna(False)
    return add_geography(page, result.spatial, pd.Series("not shrinking", types.index).where(growing))


def _profiles(page: Page, result: Typology, colours: pd.Series) -> None:
    page.heading("What each type is like")
    page.table(
        _readable(result.profiles),
        "Means in the table's own units, without the values that were filled in.",
        "profiles",
    )
    spokes = _telling(result, figures.MOST_SPOKES)
    if len(spokes) >= 3:
        directions = result.weights["direction"][spokes]
        caption = "Scaled means of the most telling indicators: outward is better."
        page.figure(figures.radar(result.scaled_profiles.loc[spokes], directions, colours), "radar", caption)
    if len(result.contributions) > 1:
        page.heading("Which groups of indicators set each type apart")
        caption = (
            "Each group's share of how far a type lies from the average place, by squared, weighted distance."
        )
        page.figure(figures.contributions(result.contributions, colours), "contributions", caption)
        page.table(_readable(result.contributions), "Each column adds up to 1.", "contributions")


def _map_of_units(page: Page, result: Typology) -> None:
    lattice, units, metrics = result.options.lattice, result.units, result.metrics
    page.heading("The self-organising map")
    all_touch = lattice.touch(*np.indices((lattice.units, lattice.units))).all()
    trivial = " (on this map every unit touches every other)" if all_touch else ""
    page.text(
        f"The map is {lattice}. The quantisation error is {metrics['quantisation_error']:.3f} and the "
        f"topographic error {metrics['topographic_error']:.3f}{trivial}. Each cell is a unit, with its "
        "type's number."
    )
    labels = units["type"].astype("str").fillna("").tolist()
    u_matrix = unit_figure(lattice, units["u_matrix"].to_numpy(), "U-matrix", labels)
    page.figure(u_matrix, "u_matrix", "The U-matrix: dark units stand apart.")
    means = result.profiles.loc[_telling(result, MOST_PLANES)].set_index("indicator")
    planes = means.T.reindex([f"type_{label}" for label in labels])
    caption = "Component planes of the most telling indicators: each unit's mean, in the table's own units."
    page.figure(component_planes(lattice, planes, labels), "component_planes", caption)


def _sizes(page: Page, sizes: pd.DataFrame) -> None:
    if sizes.empty or sizes["silhouette"].isna().all():
        return
    best = sizes.loc[sizes["silhouette"].idxmax()]
    page.heading("Would another number of types do better?")
    page.text(
        f"The {best['map']} map has the highest silhouette, {best['silhouette']:.3f}. "
        "Types can be stable and yet have a low one."
    )
    page.figure(
        figures.silhouettes(sizes), "silhouettes", "On the same weighted indicators, for up to 2,000 places."
    )
    page.table(
        _readable(sizes.drop(columns="chosen")),
        "The variance explained is the share that lies between the types.",
        "sizes",
    )


def _places(page: Page, result: Typology) -> None:
    typed = result.types.dropna(subset="type").drop(columns="shrinking").dropna(axis=1, how="all")
    typed = typed[list(dict.fromkeys([*typed.filter(["id", "name", "time", "region"]), *typed]))]
    order = [name for name in ("stability", "type", "change") if name in typed]
    page.heading("Typed places")
    page.table(_readable(typed.sort_values(order)), "The least stable come first.", "types")
    page.heading("Places that are left out")
    page.table(_readable(result.left_out), name="left_out")


def _telling(result: Typology, count: int) -> pd.Index:
    """The indicators that do most to part the types."""
    spread = result.scaled_profiles.filter(regex=r"^type_\d+$").var(axis=1, ddof=0)
    return (result.weights["weight"] * spread).nlargest(count).index.sort_values()


def _counts_with_shares(regions: pd.DataFrame) -> pd.DataFrame:
    shown = regions.drop(columns=regions.filter(like="_share").columns)
    for name in shown.columns[2:]:
        share = regions[f"{name}_share"].map(" ({:.0%})".format).where(regions[name] > 0, "")
        shown[name] = regions[name].astype("str") + share
    return _readable(shown)


def _readable(table: pd.DataFrame) -> pd.DataFrame:
    forms = {"change": "{:.1%}".format, "share": percent, "stability": percent}
    shares = {name: table[name].map(form, "ignore") for name, form in forms.items() if name in table}
    return for_reading(
        table.assign(**shares).rename(columns={"time": "period", "change": "population_change"})
    )
