"""One HTML page that opens offline, with its figures also beside it as files."""

from base64 import b64encode
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from matplotlib.figure import Figure
from pandas.api.types import is_numeric_dtype

from urbanlab.core.files import write_text
from urbanlab.reports.figures.maps import PlaceMap
from urbanlab.reports.figures.saving import save_figures
from urbanlab.reports.methods import Methods
from urbanlab.reports.outline import with_terms, without_empty
from urbanlab.tables.writing import cell_text, printable

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("urbanlab.reports"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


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
        self._notice = notice
        self._blocks: list[dict[str, Any]] = []
        self._figures: dict[str, Figure] = {}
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
        self._blocks.append(
            {
                "kind": "table",
                "caption": caption,
                "columns": [str(name) for name in frame.columns],
                "numeric": [is_numeric_dtype(kind) for kind in frame.dtypes],
                "rows": [[cell_text(cell) for cell in row] for row in frame.itertuples(index=False)],
            }
        )

    def figure(self, figure: Figure, name: str, caption: str) -> None:
        self._figures[name] = figure
        self._blocks.append({"kind": "figure", "name": name, "caption": caption})

    def map(self, places: PlaceMap, name: str, caption: str) -> None:
        self.figure(places.figure(), name, caption)

    def embed(self, template: str, **values: Any) -> None:
        """A block drawn by its own file in `templates/`."""
        self._blocks.append({"kind": "embed", "html": _TEMPLATES.get_template(template).render(values)})

    def save(self, path: Path) -> None:
        drawn = save_figures(self._figures, path.parent, self._notice)
        for block in self._blocks:
            if block["kind"] == "figure":
                block["encoded"] = b64encode(drawn[block["name"]].encode()).decode()
        if (methods := Methods.of(self._methods)).paragraph:
            methods.save(path.parent)
        blocks = without_empty([{"kind": "findings", "lines": self._findings}, *self._blocks])
        html = _TEMPLATES.get_template("page.html").render(
            self._top,
            blocks=with_terms(blocks, self._top["lead"], self._subjects),
            methods=methods.paragraph,
            references=methods.references,
        )
        write_text(printable(html), path)
