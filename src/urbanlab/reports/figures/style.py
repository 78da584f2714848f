"""The colours, type and labels that all figures share."""

from collections.abc import Iterable
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#f0e442", "#555555")
_STYLE: dict[Any, Any] = {
    # Live text is drawn with the reader's own fonts, so Chinese and Korean need none here.
    "svg.fonttype": "none",
    "svg.hashsalt": "urbanlab",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "legend.frameon": False,
}


def new_figure(width: float = 6.4, height: float = 3.4) -> Figure:
    """An empty figure in the reports' style, sized in inches. The page is 9.5 inches wide."""
    mpl.rcParams.update(_STYLE)
    return Figure(figsize=(width, height), layout="constrained")


def short(name: str, width: int = 24) -> str:
    """A long name keeps both its ends, where names tend to differ."""
    return name if len(name) <= width else f"{name[: width // 2 - 1]}…{name[-(width // 2) :]}"


def shortened(names: Iterable[object], width: int) -> list[str]:
    return [short(str(name), width) for name in names]
