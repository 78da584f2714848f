"""The parts of docs/results.md that benchmarks write, each between two comments."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from importlib.metadata import version

import pandas as pd
import psutil
import torch

from benchmarks.harness import ROOT, Timing
from urbanlab.core.files import write_text
from urbanlab.runs.fitting.hardware import has_fast_bf16
from urbanlab.tables.writing import cell_text

PATH = ROOT / "docs" / "results.md"
_COLUMNS = ("Benchmark", "Task", "Seconds", "Peak GB", "Peer", "Its seconds", "Times faster")


def read() -> str:
    return PATH.read_text(encoding="utf-8")


def write(page: str) -> None:
    write_text(page, PATH)


def block(page: str, name: str) -> str:
    return page.partition(f"<!-- {name} -->")[2].partition(f"<!-- /{name} -->")[0].strip()


def with_table(page: str, name: str, doc: str, table: pd.DataFrame) -> str:
    title, _, method = doc.strip().partition("\n")
    rows = [_header(table.columns), *(_line(map(cell_text, row)) for row in table.itertuples(index=False))]
    parts = f"### {title.rstrip('.')}", "\n".join(rows), f"{method.strip()} (`python -m benchmarks {name}`)"
    return _replaced(page, name, "\n\n".join(parts))


def with_timings(page: str, name: str, doc: str, timings: Sequence[Timing]) -> str:
    """The benchmark's rows and method take the place of its earlier ones."""
    rows = [row for row in block(page, "timings").splitlines()[2:] if not row.startswith(f"| {name} |")]
    rows = sorted(
        [*rows, *(_line(_cells(name, each)) for each in timings)], key=lambda row: row.split("|")[1]
    )
    methods = [
        text for text in block(page, "methods").split("\n\n") if text and not text.startswith(f"**{name}.")
    ]
    methods.append(f"**{name}.** " + re.sub(r"\n+", "\n", doc.strip()))
    page = _replaced(page, "timings", "\n".join([_header(_COLUMNS), *rows]))
    return _replaced(_replaced(page, "methods", "\n\n".join(sorted(methods))), "hardware", _hardware())


def _hardware() -> str:
    processor = torch.cpu.get_capabilities().get("cpu_name") or platform.machine()
    gpu = torch.cuda.get_device_name() if torch.cuda.is_available() else "no GPU"
    bf16 = "with" if has_fast_bf16("cpu") else "without"
    return (
        f"Measured on {os.cpu_count()} cores of {processor}, {bf16} fast bf16, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB and {gpu}, under {platform.system()}, "
        f"Python {platform.python_version()} and torch {version('torch')}."
    )


def _cells(name: str, timing: Timing) -> list[str]:
    ratio = timing.peer_seconds and timing.peer_seconds / timing.seconds
    peak = f"{timing.peak_mb / 1024:.1f}" if timing.peak_mb else ""
    return [
        name,
        timing.task,
        _rounded(timing.seconds),
        peak,
        timing.peer,
        _rounded(timing.peer_seconds),
        _rounded(ratio),
    ]


def _rounded(number: float | None) -> str:
    """The machine's noise leaves two digits."""
    if number is None:
        return ""
    return f"{number:,.0f}" if number >= 9.95 else f"{number:#.2g}"


def _header(names: Sequence[str]) -> str:
    return _line(names) + "\n" + _line(["---"] * len(names))


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _replaced(page: str, name: str, text: str) -> str:
    marked = f"<!-- {name} -->\n{text}\n<!-- /{name} -->"
    updated, found = re.subn(f"<!-- {name} -->.*<!-- /{name} -->", lambda _: marked, page, flags=re.DOTALL)
    return updated if found else f"{page}\n{marked}\n"
