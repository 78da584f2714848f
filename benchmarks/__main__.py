"""Run the named benchmarks, or all, and write each one's section of docs/results.md."""

import argparse
import importlib
import logging
import re
from pathlib import Path

import pandas as pd

from benchmarks.harness import ROOT
from urbanlab.core.files import write_text
from urbanlab.tables.writing import cell_text

RESULTS = ROOT / "docs" / "results.md"


def markdown(frame: pd.DataFrame) -> str:
    rows = [frame.columns, ["---"] * frame.shape[1], *frame.itertuples(index=False)]
    return "\n".join("| " + " | ".join(cell_text(cell) for cell in row) + " |" for row in rows)


def section(name: str) -> str:
    benchmark = importlib.import_module(f"benchmarks.{name}")
    title, _, method = (benchmark.__doc__ or name).strip().partition("\n")
    table = markdown(benchmark.measure())
    return f"### {title.rstrip('.')}\n\n{table}\n\n{method.strip()} (`python -m benchmarks {name}`)"


def publish(name: str, text: str) -> None:
    block = f"<!-- {name} -->\n{text}\n<!-- /{name} -->"
    page = RESULTS.read_text(encoding="utf-8")
    updated, found = re.subn(f"<!-- {name} -->.*<!-- /{name} -->", lambda _: block, page, flags=re.DOTALL)
    write_text(updated if found else f"{page}\n{block}\n", RESULTS)


def main() -> None:
    sources = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    known = [path.stem for path in sources if "\ndef measure(" in path.read_text(encoding="utf-8")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(known))
    parser.add_argument("--dry", action="store_true", help="print, and leave the docs as they are")
    options = parser.parse_args()
    logging.getLogger("urbanlab").setLevel(logging.ERROR)
    for name in options.names or known:
        text = section(name)
        print(text, end="\n\n", flush=True)
        if not options.dry:
            publish(name, text)


if __name__ == "__main__":
    main()
