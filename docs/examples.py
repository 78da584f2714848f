"""Run the manual's examples, and write what they give into its pages.

Each page runs from top to bottom in a new folder that holds the files of `urbanlab sample`.

    A fenced block                     Does
    of commands                        runs them
    of Python                          runs it, in one namespace for the page
    whose first line is `# a/b.yaml`   writes that file

    A comment                          Stands before
    <!-- output -->                    a `text` block, which gets what the last block printed
    <!-- output from WORDS -->         the same, from the first line that starts so
    <!-- table EXPRESSION -->          a table, which gets that DataFrame; `read` opens a CSV file
    <!-- picture FILE -->              an image, which gets that figure, or that `report.html#Heading`
    <!-- not run: REASON -->           a block that needs what a laptop lacks
"""

import argparse
import logging
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
import traceback
from contextlib import chdir, redirect_stdout
from io import BytesIO, StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from PIL import Image

from urbanlab.cli.main import INTERRUPTED, run

DOCS = Path(__file__).parent.resolve()
PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md")), DOCS / "notebook.ipynb"]
PART = re.compile(
    r"^(?:<!-- (?P<mark>output|table|picture|not run):? ?(?P<argument>[^\n]*?) ?-->\n+)?"
    r"(?P<body>```(?P<language>\w*)\n(?P<code>.*?)^```\n|(?:\|[^\n]*\n)+|!\[[^\]]*\]\((?P<image>[^)]+)\))",
    re.DOTALL | re.MULTILINE,
)
_FILE = re.compile(r"(?:# @package.*\n)?# (\S+\.\w+)\n")
_WIDTH = 900
_LOG = logging.getLogger("urbanlab")


def commands(code: str) -> list[list[str]]:
    lines = code.replace("\\\n", "").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def is_shell(part: re.Match) -> bool:
    return part["language"] in {"", "bash", "sh"}


class Example:
    """One page's examples, which run in the working folder."""

    def __init__(self, page: Path, pictures: bool) -> None:
        self.page, self.pictures, self.names, self.printed = page, pictures, {}, ""

    def renewed(self) -> str:
        return PART.sub(self._renewed_part, self.page.read_text("utf-8"))

    def _renewed_part(self, part: re.Match) -> str:
        before, argument = part[0].removesuffix(part["body"]), part["argument"]
        match part["mark"]:
            case "output":
                start = ("\n" + self.printed).index("\n" + argument.removeprefix("from "))
                return f"{before}```text\n{self.printed[start:]}\n```\n"
            case "table":
                return before + markdown(eval(argument, {"read": pd.read_csv, **self.names}))
            case "picture" if self.pictures:
                save_picture(argument, self.page.parent / part["image"])
            case None if part["code"]:
                self._run(part)
        return part[0]

    def _run(self, block: re.Match) -> None:
        with redirect_stdout(StringIO()) as printed:
            try:
                if file := _FILE.match(block["code"]):
                    Path(file[1]).parent.mkdir(parents=True, exist_ok=True)
                    Path(file[1]).write_text(block["code"], "utf-8")
                elif block["language"] == "python":
                    # Warnings appear as in a new interpreter, and not as the last command printed them.
                    _LOG.handlers = [logging.StreamHandler(printed)]
                    _LOG.setLevel(logging.WARNING)
                    exec(block["code"], self.names)
                elif is_shell(block):
                    for words in commands(block["code"]):
                        run_command(words)
            except Exception as error:
                error.add_note(f"In {self.page.name}:\n{block['code']}\n{printed.getvalue()}")
                raise
        text = printed.getvalue().replace(f"{Path.cwd()}{os.sep}", "")
        self.printed = "\n".join(map(_wrapped, text.splitlines())).strip("\n")


def _wrapped(line: str) -> str:
    """Sentences are wrapped to the page's width, and a table's rows stay whole."""
    is_row = "   " in line or "─" in line
    return (
        line.rstrip() if is_row else textwrap.fill(line, 110, break_long_words=False, break_on_hyphens=False)
    )


def run_command(words: list[str]) -> None:
    """urbanlab's own commands share this process, so that torch is imported once."""
    if words[0] == "cd":
        os.chdir(words[1])
    elif words[0] != "urbanlab":
        print(subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout, end="")
    elif (status := run(words[1:])) == INTERRUPTED:
        raise KeyboardInterrupt
    elif status:
        raise RuntimeError(f"Failed: {shlex.join(words)}")


def markdown(table: pd.DataFrame) -> str:
    rules = ["---:" if kind.kind in "fiu" else "---" for kind in table.dtypes]
    cells = table.map(lambda cell: f"{round(cell, 3):.10g}" if isinstance(cell, float) else str(cell))
    return "".join(f"| {' | '.join(row)} |\n" for row in [table.columns, rules, *cells.to_numpy()])


def save_picture(source: str, path: Path) -> None:
    image = Image.open(_screenshot(source) if ".html" in source else source).convert("RGB")
    image.thumbnail((_WIDTH, _WIDTH * 2 // 3), Image.Resampling.LANCZOS)
    path.parent.mkdir(exist_ok=True)
    image.quantize(128, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def _screenshot(report: str) -> BytesIO:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": _WIDTH, "height": _WIDTH * 2 // 3})
        file, _, heading = report.partition("#")
        page.goto(Path(file).resolve().as_uri())
        if heading:
            page.get_by_role("heading", name=heading).first.evaluate("heading => heading.scrollIntoView()")
        page.wait_for_timeout(1500)  # Maps are drawn as they come into view.
        return BytesIO(page.screenshot())


def executed(notebook: Path, folder: Path) -> str:
    import nbclient
    import nbformat
    from traitlets.config import Config

    # Without ipywidgets, tqdm warns as it is imported, and would write its path into the notebook.
    os.environ["PYTHONWARNINGS"] = "ignore:IProgress"
    local = Config(KernelManager=Config(transport="ipc", ip=str(folder.resolve() / "kernel")))
    done = nbclient.execute(nbformat.read(notebook, 4), cwd=str(folder), config=local, record_timing=False)
    return nbformat.writes(done) + "\n"


def renewed(page: Path, folder: Path, pictures: bool = False) -> str:
    """The page with new outputs. Its examples run in `folder`, and an error in one is raised."""
    if page.suffix == ".ipynb":
        return executed(page, folder)
    with chdir(folder), redirect_stdout(StringIO()):
        run_command(["urbanlab", "sample", "output_dir=."])
        return Example(page, pictures).renewed()


def _cpu_seconds() -> float:
    return sum(os.times()[:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pages", nargs="*", type=Path, default=PAGES, help="by default, all")
    parser.add_argument("--keep", type=Path, help="a new folder in which the examples' files stay")
    parser.add_argument("--dry", action="store_true", help="leave the pages and pictures as they are")
    options, failed = parser.parse_args(), []
    with TemporaryDirectory() as scratch:
        for page in map(Path.resolve, options.pages):
            start, folder = _cpu_seconds(), Path(options.keep or scratch, page.stem)
            folder.mkdir(parents=True)
            try:
                text = renewed(page, folder, pictures=not options.dry)
                if not options.dry:
                    page.write_text(text, "utf-8")
            except Exception:
                traceback.print_exc()
                failed.append(page.name)
            print(f"{page.name}: {_cpu_seconds() - start:.0f} CPU seconds", flush=True)
            for part in PART.finditer(page.read_text("utf-8")):
                if part["mark"] == "not run":
                    print(f"  Not run ({part['argument']}): {part['code'].splitlines()[0]}")
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
