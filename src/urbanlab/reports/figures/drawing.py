"""A figure as SVG, laid out and drawn once. `savefig` draws it twice, and shapes each label to measure it."""

from base64 import b64encode
from io import BytesIO, StringIO
from typing import Any

from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from PIL import Image

from urbanlab.reports.figures import fonts
from urbanlab.tables.writing import printable

DPI = 300
_POINTS = 72
_DESCENT, _LINE_GAP = 0.24, 0.2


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

    def _get_font_height_metrics(self, prop: FontProperties) -> tuple[float, float, float]:
        """Ascent, descent and the gap between lines, which matplotlib would read from the font each time."""
        size = prop.get_size_in_points()
        return size * (1 - _DESCENT), size * _DESCENT, size * _LINE_GAP

    def draw_text(self, gc: Any, x: float, y: float, s: str, prop: Any, *rest: Any, **named: Any) -> None:
        if not s.isascii() and fonts.lacking(s):
            prop = prop.copy()
            prop.set_family([fonts.cjk_family(s), *prop.get_family()])
        super().draw_text(gc, x, y, s, prop, *rest, **named)

    def draw_image(self, gc: Any, x: float, y: float, im: Any, transform: Any = None) -> None:
        """A rasterized layer is compressed lightly, which takes a third of the time."""
        if transform is not None or gc.get_clip_rectangle() is not None or not im.size:
            return super().draw_image(gc, x, y, im, transform)
        Image.fromarray(im[::-1]).save(png := BytesIO(), "png", compress_level=1)
        height, width = (side * _POINTS / DPI for side in im.shape[:2])
        place = {"x": x, "y": self.height - y - height, "width": width, "height": height}
        link = {"xlink:href": f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"}
        return self.writer.element("image", attrib={name: f"{at:.3f}" for name, at in place.items()} | link)


class _Canvas(FigureCanvasBase):
    """Gives the layout the renderer that will draw."""

    def __init__(self, figure: Figure, renderer: RendererSVG) -> None:
        super().__init__(figure)
        self._renderer = renderer

    def get_renderer(self) -> RendererSVG:
        return self._renderer
