"""One HTML page that opens offline, with its figures also beside it as files."""

from base64 import b64encode
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import pandas as pd
from matplotlib.figure import Figure

from urbanlab.core.files import write_text
from urbanlab.reports.cells import table_block
from urbanlab.reports.figures.maps import PlaceMap
from urbanlab.reports.figures.saving import save_figures
from urbanlab.reports.links import Files
from urbanlab.reports.methods import Methods
from urbanlab.reports.outline import with_terms, without_empty
from urbanlab.reports.paper.saving import PaperTable, save_tables
from urbanlab.tables.writing import printable

if TYPE_CHECKING:
    from urbanlab.geo.basemap import Basemap

_FOLDER = Path(__file__).with_name("templates")
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["verbatim"] = lambda name: (_FOLDER / name).read_text("utf-8")


class Page:
    """Blocks in reading order. `notice` stands at the top of the page and of every figure.

    The `title` asks a question and the `lead` answers it. `subjects` are those of `glossary.toml`.
    """

    def __init__(
        self, title: str, lead: str, notice: str | None = None, subjects: Collection[str] = ("models",)
    ) -> None:
        self._top: dict[str, Any] = {"title": title, "lead": lead, "notice": notice}
        self._subjects = subjects
        self._findings: list[str] = []
        self._blocks: list[dict[str, Any]] = []
        self._figures: dict[str, Figure] = {}
        self._tables: list[PaperTable] = []
        self._layers: list[dict[str, Any]] = []
        self._basemap: Basemap | None = None
        self._names: dict[str, str] = {}
        self._methods: list[str | None] = []

    def heading(self, text: str) -> None:
        self._blocks.append({"kind": "heading", "text": text})

    def text(self, text: str) -> None:
        self._blocks.append({"kind": "text", "text": text})

    def notes(self, lines: Iterable[str]) -> None:
        self._blocks.append({"kind": "notes", "lines": list(lines)})

    def findings(self, lines: Iterable[str]) -> None:
        """Add to the list under the lead, from anywhere."""
        self._findings += filter(None, lines)

    def methods(self, sentences: Iterable[str | None]) -> None:
        """Add to the paragraph that ends the page. The works that they `cite` are listed under it."""
        self._methods += sentences

    def table(
        self,
        frame: pd.DataFrame,
        caption: str | None = None,
        name: str | None = None,
        links: Mapping[str, str] | None = None,
    ) -> None:
        """The index is not shown. If it is named `id`, it ties each row to its place on the maps.

        `name` is the stem of the table's files. A cell whose text is in `links` leads to that file.
        """
        if frame.empty:
            return
        headings = [block["text"] for block in self._blocks if block["kind"] == "heading"]
        self._tables.append(PaperTable(frame, headings[-1] if headings else "Results", caption, name))
        self._blocks.append(table_block(frame, caption, links or {}) | {"name": name})

    def figure(self, figure: Figure, name: str, caption: str) -> None:
        self._figures[name] = figure
        self._blocks.append({"kind": "figure", "name": name, "caption": caption})

    def still(self, figure: Figure, name: str) -> None:
        """A figure that is only saved as files."""
        self._figures[name] = figure

    def names(self, names: pd.Series) -> None:
        """What the maps and the search call places, by id. Tables name their own."""
        self._names |= zip(map(str, names.index), map(str, names), strict=True)

    def map(self, places: PlaceMap, name: str, caption: str) -> None:
        """A live map on the page, and a still one in the files."""
        from urbanlab.reports.live_map import place_layer, place_views

        self.still(places.figure(), name)
        layer = self._layers[-1] if places.basemap is self._basemap else place_layer(places.basemap)
        self.live_map(layer, place_views(places), caption, name)
        self._basemap = places.basemap

    def live_map(
        self,
        layer: dict[str, Any],
        views: dict[str, Any],
        caption: str,
        name: str | None = None,
        credit: str | None = None,
    ) -> None:
        """Maps of the same places that follow each other share one layer of shapes."""
        if [layer] != self._layers[-1:]:
            self._layers.append(layer)
            self._basemap = None
        block = {"kind": "map", "name": name, "caption": caption, "credit": credit, "views": views}
        self._blocks.append(block | {"layer": len(self._layers) - 1})

    def save(self, path: Path, results: Mapping[str, pd.DataFrame | None] | None = None) -> None:
        """Write the page, and its figures and tables for a paper. `results` are a study's whole tables.

        The page links to the files that are in its folder by now.
        """
        stems = save_tables(self._tables, results or {}, path.parent, self._top["notice"])
        for block, stem in zip(
            [each for each in self._blocks if each["kind"] == "table"], stems, strict=True
        ):
            block["paper"] = stem
        svgs = save_figures(self._figures, path.parent, self._top["notice"])
        if (methods := Methods.of(self._methods)).paragraph:
            methods.save(path.parent)
        blocks = without_empty([{"kind": "findings", "lines": self._findings}, *self._blocks])
        html = _TEMPLATES.get_template("page.html").render(
            self._top,
            blocks=with_terms(blocks, self._top["lead"], self._subjects),
            picture=lambda name: b64encode(svgs[name].encode()).decode(),
            layers=self._layers,
            names=self._names,
            files=Files(path),
            methods=methods.paragraph,
            references=methods.references,
        )
        write_text(printable(html), path)
