"""A page as a reader needs it: no section is empty, and each term is explained where it appears."""

import re
import tomllib
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import Any

Block = dict[str, Any]


def without_empty(blocks: Sequence[Block]) -> list[Block]:
    """Drop each block that has no text, lines or rows, and then each heading with nothing under it."""
    full = [block for block in blocks if all(len(block.get(key, "any")) for key in ("text", "lines", "rows"))]
    following = [block["kind"] for block in full[1:]] + ["heading"]
    return [
        block for block, then in zip(full, following, strict=False) if not block["kind"] == then == "heading"
    ]


def with_terms(blocks: Sequence[Block], lead: str, subjects: Collection[str]) -> list[Block]:
    """Follow each block with the meanings of the terms that it is the first to use.

    The terms of the lead wait for the findings, and those of a heading for the block under it.
    """
    explained: dict[str, str] = {}
    arranged: list[Block] = []

    def explain(words: str) -> None:
        if new := {term: means for term, means in terms_in(words, subjects).items() if term not in explained}:
            explained.update(new)
            arranged.append({"kind": "terms", "terms": new})

    waiting = lead
    for block in blocks:
        if block["kind"] == "heading":
            explain(waiting)
            waiting = ""
        arranged.append(block)
        waiting += "\n".join(["", block.get("text", ""), *block.get("lines", ()), *block.get("columns", ())])
        waiting += "\n".join(["", *block.get("labels", ()), block.get("caption") or ""])
        if block["kind"] != "heading":
            explain(waiting)
            waiting = ""
    explain(waiting)
    return arranged


def terms_in(text: str, subjects: Collection[str]) -> dict[str, str]:
    """The terms of those subjects that the text uses, with their meanings, in the order of first use.

    >>> list(terms_in("Moran's I is 0.4, and the Gini coefficient 0.2.", ["geography"]))
    ["Moran's I", 'Gini coefficient']
    """
    text, found = text.replace("’", "'"), []
    for subject in subjects:
        for term, entry in glossary()[subject].items():
            if use := re.search(
                rf"(?<!\w)(?:{entry.get('as', re.escape(term))})s?(?!\w)", text, re.IGNORECASE
            ):
                found.append((use.start(), term, entry["means"]))
    return {term: means for _, term, means in sorted(found)}


@cache
def glossary() -> dict[str, dict[str, dict[str, str]]]:
    return tomllib.loads(Path(__file__).with_name("glossary.toml").read_text("utf-8"))
