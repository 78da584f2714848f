import re
import shutil
import subprocess

import docx
import numpy as np
import pandas as pd
import pypdfium2
import pytest
from openpyxl import load_workbook

from urbanlab.reports.page import Page
from urbanlab.reports.paper.latex import for_latex
from urbanlab.reports.paper.saving import MOST_ROWS
from urbanlab.reports.table_files import write_tables
from urbanlab.tables.writing import read_csv

SIGNS = [
    "μg/m³",
    "µm",
    "CO₂ ≥ 5",
    "PM₂.₅ ≤ 35",
    "25 ℃",
    "㎡",
    "ΔΩ",
    "50% of $5 & #1",
    r"\input{x}",
    "[a]",
    "*b",
]
SIGNS += [
    "a_b^c~d",
    "<b>|",
    "x--y",
    "Zürich",
    "Sa\u0303o",
    "R² ± 1 × 2 → −3",
    "（１）",
    "two\nlines\x07",
    "`q'",
]
RNG = np.random.default_rng(0)
LONG = pd.DataFrame({"Place": [f"town{n:03}" for n in range(150)], "Score": RNG.random(150)})
WIDE = pd.DataFrame({"Place": ["Aa", "Bb"]} | {f"Indicator number{n:02}": [1e6 + n, 0.5] for n in range(30)})
WORDY = pd.DataFrame({"Type": [1, 2], "Description": ["A rather long sentence of plain words. " * 8] * 2})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, page = tmp_path_factory.mktemp("paper"), Page("Title", "Lead", "These are simulated.")
    page.heading("Towns & more")
    signs = pd.DataFrame({"Unit": SIGNS, "=n": range(len(SIGNS))})
    for name, frame in {"long": LONG, "wide": WIDE, "wordy": WORDY, "signs": signs}.items():
        page.table(frame, "A note.", name)
    page.table(LONG.head(0), name="empty")
    page.save(folder / "report.html")
    return folder


def rows_in_word(path):
    return [[[cell.text for cell in row.cells] for row in table.rows] for table in docx.Document(path).tables]


def pages_of(path):
    with pypdfium2.PdfDocument(path) as document:
        return [page.get_textpage().get_text_range() for page in document]


def test_word_holds_every_row_rounded_with_its_title_and_notes(folder):
    (rows,) = rows_in_word(folder / "word/long.docx")
    assert rows == [["Place", "Score"], *([place, f"{score:.3f}"] for place, score in LONG.to_numpy())]
    texts = [paragraph.text for paragraph in docx.Document(folder / "word/long.docx").paragraphs]
    assert texts == ["Towns & more", "A note.", "These are simulated."]
    assert [row[0] for row in rows_in_word(folder / "word/signs.docx")[0][1:12]] == SIGNS[:11]


def test_a_wide_table_comes_in_parts_that_fit_the_page_and_repeat_the_names(folder):
    document, parts = docx.Document(folder / "word/wide.docx"), rows_in_word(folder / "word/wide.docx")
    (section,) = document.sections
    room = section.page_width - section.left_margin - section.right_margin
    assert all(sum(column.width for column in table.columns) <= room for table in document.tables)
    assert len(parts) > 1
    assert all([row[0] for row in part] == ["Place", "Aa", "Bb"] for part in parts)
    assert [name for part in parts for name in part[0][1:]] == list(WIDE)[1:]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("width", [345, 470])
def test_pdflatex_sets_every_table_within_the_page(folder, width):
    inputs = "\n\n".join(rf"\input{{latex/{path.name}}}" for path in sorted(folder.glob("latex/*")))
    preamble = rf"\documentclass{{article}}\usepackage{{booktabs,longtable}}\textwidth{width}pt"
    (folder / "paper.tex").write_text(rf"{preamble}\begin{{document}}{inputs}\end{{document}}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout
    pages = pages_of(folder / "paper.pdf")
    assert re.findall(r"town\d+", "".join(pages)) == LONG["Place"].tolist()
    of_towns = [page for page in pages if "town0" in page or "town1" in page]
    assert len(of_towns) > 2
    assert all("Place Score" in page and "simulated" in page for page in of_towns)
    assert all(f"1,000,{n:03}" in "".join(pages) for n in range(30))


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_word_processor_repeats_the_header_on_every_page(folder, tmp_path):
    command = ["soffice", f"-env:UserInstallation={tmp_path.as_uri()}", "--headless", "--convert-to", "pdf"]
    subprocess.run([*command, folder / "word/long.docx"], cwd=tmp_path, check=True, capture_output=True)
    pages = pages_of(tmp_path / "long.pdf")
    assert len(pages) > 2
    assert all("Place Score" in page for page in pages)
    assert re.findall(r"town\d+", "".join(pages)) == LONG["Place"].tolist()


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("μg/m³", r"$\mu$g/m\textsuperscript{3}"),
        ("CO₂ ≥ 5", r"CO\textsubscript{2} $\geq$ 5"),
        ("$x_1$", r"\$x\_1\$"),
        ("北京 서울 Αθήνα Zürich", "北京 서울 Αθήνα Zürich"),
    ],
)
def test_signs_become_commands_and_names_stay(text, latex):
    assert for_latex(text) == latex


def test_a_result_that_the_page_shows_in_part_is_also_written_whole_and_sorted(tmp_path):
    scores = pd.DataFrame(
        {"id": list("abab"), "time": [2021, 2021, 2020, 2020], "rank": [2, 1, 2, 1], "filled_weight": 1 / 3}
    )
    page = Page("Title", "Lead")
    page.heading("Ranking in 2021")
    page.table(scores.head(2), name="scores")
    page.save(tmp_path / "report.html", {"scores": scores, "absent": None})
    assert {path.stem for path in tmp_path.glob("word/*")} == {"scores", "ranking_in_2021"}
    assert rows_in_word(tmp_path / "word/scores.docx")[0][:4] == [
        ["Place", "Period", "Rank", "Weight filled in"],
        ["b", "2020", "1", "0.333"],
        ["a", "2020", "2", "0.333"],
        ["b", "2021", "1", "0.333"],
    ]


def test_a_very_long_table_is_written_whole_but_only_as_csv(tmp_path):
    long = pd.DataFrame({"x": range(MOST_ROWS + 1)})
    tables = {"long": long, "short": long.head(), "absent": None}
    write_tables(tables, tmp_path / "all.xlsx", "Simulated.")
    Page("Title", "Lead").save(tmp_path / "report.html", tables)
    assert read_csv(tmp_path / "long.csv").equals(long.assign(source="simulated"))
    assert load_workbook(tmp_path / "all.xlsx").sheetnames == ["short"]
    assert {path.name for path in tmp_path.glob("*/*")} == {"short.tex", "short.docx"}
