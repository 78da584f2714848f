"""The colours of a map of buildings, alike in the report and in QGIS."""

from dataclasses import dataclass
from itertools import cycle, pairwise
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
import pandas as pd

RAMP = ("#d5dbe1", "#fbe3a6", "#f9b45c", "#ec7333", "#bf2c3c", "#5c0a4a")
CLASSES = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#0072b2", "#d55e00", "#f0e442", "#5c0a4a", "#8c6d31")
_ODDS = np.array([0.25, 0.6, 1.5, 3, 6])


@dataclass(frozen=True)
class Shading:
    column: str
    labels: list[str]
    colours: list[str]
    cuts: list[float] | None = None
    """For numbers. Without them, the labels are the classes."""

    def codes(self, values: pd.Series) -> np.ndarray:
        """Each value's colour, or -1."""
        if self.cuts is None:
            return pd.Index(self.labels).get_indexer(values.astype("str"))
        return np.where(values.isna(), -1, np.searchsorted(self.cuts, values.astype(float), side="right"))


def shading(table: pd.DataFrame, column: str) -> Shading:
    """Probabilities by their odds against the usual ones, other numbers by sixths, and text by class."""
    values = table[column].dropna()
    if values.dtype.kind != "f":
        labels = sorted(
            values.astype("str").unique(), key=lambda label: (len(label) * label.isdigit(), label)
        )
        return Shading(column, labels, [colour for colour, _ in zip(cycle(CLASSES), labels, strict=False)])
    if column == "p_1" or column.endswith("_probability"):
        usual = values.mean()
        found, digits = _ODDS * usual / (_ODDS * usual + 1 - usual), 2
    else:
        found, digits = values.quantile(np.arange(1, 6) / 6).to_numpy(), 4
    cuts = sorted({float(f"{cut:.{digits}g}") for cut in found})
    labels = [f"under {cuts[0]:g}", *(f"from {cut:g}" for cut in cuts)]
    return Shading(column, labels, list(RAMP[: len(labels)]), cuts)


def qgis_style(shades: Shading) -> str:
    """As a QML document."""
    root = Element("qgis", version="3.22.0", styleCategories="Symbology")
    kind = "categorizedSymbol" if shades.cuts is None else "graduatedSymbol"
    renderer = SubElement(
        root, "renderer-v2", type=kind, attr=shades.column, graduatedMethod="GraduatedColor"
    )
    classes = SubElement(renderer, "categories" if shades.cuts is None else "ranges")
    symbols, ranges = SubElement(renderer, "symbols"), list(pairwise([-1e18, *(shades.cuts or ()), 1e18]))
    for number, (label, colour) in enumerate(zip(shades.labels, shades.colours, strict=True)):
        entry = {"symbol": str(number), "label": label, "render": "true"}
        if shades.cuts is None:
            SubElement(classes, "category", entry, value=label)
        else:
            SubElement(classes, "range", entry, lower=str(ranges[number][0]), upper=str(ranges[number][1]))
        symbol = SubElement(symbols, "symbol", type="fill", name=str(number), alpha="1")
        fill = SubElement(symbol, "layer", {"class": "SimpleFill", "enabled": "1"})
        options = SubElement(fill, "Option", type="Map")
        rgba = ",".join(map(str, bytes.fromhex(colour[1:] + "ff")))
        for name, value in {"color": rgba, "style": "solid", "outline_style": "no"}.items():
            SubElement(options, "Option", type="QString", name=name, value=value)
    return tostring(root, encoding="unicode")
