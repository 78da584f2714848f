"""A figure as SVG, laid out and drawn once. `savefig` draws it twice, and shapes each label to measure it."""

from io import StringIO
from typing import Any

from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties

from urbanlab.reports.figures import fonts
from urbanlab.tables.writing import printable

DPI = 300
_POINTS = 72
_DESCENT = 0.24


def draw(figure: Figure) -> str:
    """Text stays text. Layers that are `rasterized` become pictures of 300 dpi."""
    svg, (width, height) = StringIO(), figure.get_size_inches()
    figure.set_dpi(_POINTS)
    metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    renderer = _Renderer(width * _POINTS, height * _POINTS, svg, image_dpi=DPI, metadata=metadata)
    _Canvas(figure, renderer)
    figure.draw(MixedModeRenderer(figure, width, height, DPI, renderer))  # type: ignore[arg-type]
    renderer.finalize()
    return printable(svg.getvalue())


class _Renderer(RendererSVG):
    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: object
    ) -> tuple[float, float, float]:
        size = prop.get_size_in_points()
        return size * sum(map(fonts.advance, s)), size, size * _DESCENT

    def draw_text(self, gc: Any, x: float, y: float, s: str, prop: Any, *rest: Any, **named: Any) -> None:
        if not s.isascii() and fonts.lacking(s):
            prop = prop.copy()
            prop.set_family([fonts.cjk_family(s), *prop.get_family()])
        super().draw_text(gc, x, y, s, prop, *rest, **named)


class _Canvas(FigureCanvasBase):
    """Gives the layout the renderer that will draw."""

    def __init__(self, figure: Figure, renderer: RendererSVG) -> None:
        super().__init__(figure)
        self._renderer = renderer

    def get_renderer(self) -> RendererSVG:
        return self._renderer
