"""A report's methods paragraph, and the works that it cites."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from urbanlab.core.files import write_text
from urbanlab.core.wording import joined
from urbanlab.tables.writing import printable

METHODS, BIBLIOGRAPHY = "methods.txt", "references.bib"
SIMULATED_DATA = "The data were simulated."
# Where a work appeared, and the kind of BibTeX entry that this makes it.
_OUTLETS = {"journal": "article", "booktitle": "inproceedings", "publisher": "book", "howpublished": "misc"}
_TEX = str.maketrans({"&": r"\&", "–": "--", "—": "---", "ä": r"{\"a}"})

Work = Mapping[str, Any]


def cite(*keys: str) -> str:
    """Cite works of `references.toml` in brackets.

    >>> cite("tone2001", "simar1998", "fare1994")
    '(Tone, 2001; Simar and Wilson, 1998; Färe et al., 1994)'
    """
    return f"({'; '.join(_citation(works()[key]) for key in keys)})"


def software(seed: int | None = None, release: str | None = None) -> str:
    """A paragraph's last sentence. Give a `seed` only if it was used, and the `release` of an earlier run."""
    seeded = "" if seed is None else f", with random seed {seed}"
    return f"The analysis was run in urbanlab {release or version('urbanlab')}{seeded}."


@dataclass(frozen=True)
class Methods:
    """What a run did, as a paper would say it. The references are exactly the works that it cites."""

    paragraph: str

    @classmethod
    def of(cls, sentences: Iterable[str | None]) -> Self:
        """Empty sentences are passed over."""
        return cls(" ".join(printable(" ".join(filter(None, sentences))).split()))

    @classmethod
    def read(cls, folder: Path) -> Self:
        """The paragraph that was saved there, if any."""
        path = folder / METHODS
        return cls(path.read_text("utf-8").partition("\n")[0] if path.exists() else "")

    @property
    def sentences(self) -> list[str]:
        return re.split(r"(?<=\.) (?=[A-Z])", self.paragraph)

    @property
    def cited(self) -> dict[str, Work]:
        return {key: work for key, work in works().items() if _citation(work) in self.paragraph}

    @property
    def references(self) -> list[str]:
        return sorted(map(_reference, self.cited.values()))

    def save(self, folder: Path) -> None:
        references = ["\n".join(["References", *self.references])] if self.cited else []
        write_text("\n\n".join([self.paragraph, *references]) + "\n", folder / METHODS)
        if self.cited:
            write_text("\n".join(_bibtex(*each) for each in self.cited.items()), folder / BIBLIOGRAPHY)


@cache
def works() -> dict[str, Work]:
    return tomllib.loads(Path(__file__).with_name("references.toml").read_text("utf-8"))


def _citation(work: Work) -> str:
    names = [author.partition(",")[0] for author in work["author"].split(" and ")]
    return f"{joined(names) if len(names) <= 2 else f'{names[0]} et al.'}, {work['year']}"


def _reference(work: Work) -> str:
    *others, last = work["author"].split(" and ")
    authors = f"{', '.join(others)}, et al." if last == "others" else joined([*others, last])
    outlet = ", ".join(str(work[field]) for field in (*_OUTLETS, "volume", "pages") if field in work)
    return f"{authors} ({work['year']}). {work['title']}{'.' * (work['title'][-1] != '?')} {outlet}."


def _bibtex(key: str, work: Work) -> str:
    """A title's second braces keep its capitals."""
    kind = next(kind for field, kind in _OUTLETS.items() if field in work)
    fields = {**work, "title": f"{{{work['title']}}}"}
    lines = "".join(f"  {field} = {{{str(text).translate(_TEX)}}},\n" for field, text in fields.items())
    return f"@{kind}{{{key},\n{lines}}}\n"
