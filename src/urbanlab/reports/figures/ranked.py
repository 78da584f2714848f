"""What the reports of ranked places share: short names, readable tables, and figures with a row per name."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from urbanlab.reports.figures.style import new_figure, short
from urbanlab.tables.indicators.places import names_of

MOST_NAMED = 40
_LONGEST_NAME = 30


def for_reading(table: pd.DataFrame, as_typed: Collection[str] = ()) -> pd.DataFrame:
    """One column of names, and headers as words. The ids stay as the index, for the maps."""
    if "id" in table:
        table = (
            table.assign(id=names_of(table))
            .drop(columns=["name", "time"], errors="ignore")
            .set_axis(pd.Index(table["id"]))
        )
    table = table.assign(
        **{name: table[name].map({True: "yes", False: "no"}) for name in table.select_dtypes(bool)}
    )
    words = {name: name.replace("_", " ") for name in table if name not in as_typed} | {"id": "place"}
    return table.rename(columns=words)


def named_rows(names: pd.Series, panels: int = 1, width: float = 9.3) -> tuple[Figure, list[Axes]]:
    """Panels side by side, with the first name at the top."""
    figure = new_figure(width, 1 + 0.17 * len(names))
    axes = list(figure.subplots(1, panels, squeeze=False)[0])
    for panel in axes:
        panel.set(ylim=(len(names) - 0.4, -0.6), yticks=[])
    axes[0].set_yticks(np.arange(len(names)), [short(name, _LONGEST_NAME) for name in names])
    return figure, axes
