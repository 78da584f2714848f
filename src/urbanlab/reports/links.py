"""The files beside a page that it links to."""

from collections import defaultdict
from pathlib import Path
from urllib.parse import quote

FIGURE_FILES, PAPER_FILES = ("PDF", "PNG", "SVG"), ("Word", "LaTeX")
_FORMATS = {".docx": "Word", ".xlsx": "Excel", ".tex": "LaTeX", ".bib": "BibTeX", ".gpkg": "GeoPackage"} | {
    f".{suffix}": suffix.upper() for suffix in ("csv", "pdf", "png", "svg", "json", "yaml", "txt")
}


class Files:
    """What lies in a page's folder when it is saved. Addresses are relative, so the folder can move."""

    def __init__(self, page: Path) -> None:
        self._page, folder = page, page.parent
        self.by_name: dict[str, dict[str, str]] = defaultdict(dict)
        files = [file for part in ("", "word", "latex") for file in (folder / part).glob("[!.]*")]
        for file in sorted(files, key=lambda file: (file.stem, file.suffix)):
            if file.suffix in _FORMATS:
                self.by_name[file.stem][_FORMATS[file.suffix]] = quote(file.relative_to(folder).as_posix())

    def of_figure(self, name: str) -> dict[str, str]:
        return self._of(name, FIGURE_FILES)

    def of_table(self, name: str | None, paper: str) -> dict[str, str]:
        """`paper` is the stem of the table as the page shows it, which may be a part of the CSV."""
        return self._of(name, ("CSV",)) | self._of(paper, PAPER_FILES)

    @property
    def sweep(self) -> str | None:
        """The report of the sweep that this page is a job of. It is written after its last job."""
        return f"../{self._page.name}" if (self._page.resolve().parents[1] / "sweep.json").exists() else None

    def _of(self, name: str | None, formats: tuple[str, ...]) -> dict[str, str]:
        found = self.by_name.get(name or "", {})
        return {kind: found[kind] for kind in formats if kind in found}
