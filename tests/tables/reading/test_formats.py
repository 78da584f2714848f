import datetime
import decimal
import gzip
import io
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from urbanlab.core.errors import UserError
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.formats.decoding import decode
from urbanlab.tables.reading.table import Table, read_table

ROWS = [["city", "gdp"], ["A", 1.5], ["B", 2]]
CHINESE = "城市,地区生产总值\n北京市,1\n石家庄市,2\n呼和浩特市,3\n乌鲁木齐市,4\n"
TEXTS = {
    "gbk": CHINESE,
    "utf-16": CHINESE,
    "utf-8-sig": CHINESE,
    "cp949": "도시,인구\n서울특별시,1\n부산광역시,2\n대구광역시,3\n",
    "cp1252": "ville,densité\nOrléans,1\nBesançon,2\nNîmes,3\nSaint-Étienne,4\n",
    "cp1251": "город,население\nМосква,1\nНовосибирск,2\nЕкатеринбург,3\n",
}


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def ods(rows):
    sheet = f'<table:table table:name="S">{rows}</table:table>'
    body = f"<office:body><office:spreadsheet>{sheet}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content>{body}</office:document-content>",
        }
    )


def ods_row(*texts, skipped=0):
    gap = f'<table:table-cell table:number-columns-repeated="{skipped}"/>' * bool(skipped)
    cells = "".join(
        f'<table:table-cell office:value-type="string"><text:p>{t}</text:p></table:table-cell>' for t in texts
    )
    return f"<table:table-row>{gap}{cells}</table:table-row>"


@pytest.mark.parametrize(("encoding", "text"), TEXTS.items(), ids=TEXTS)
def test_the_encoding_is_detected(read, cells, encoding, text):
    assert cells(read(text.encode(encoding))) == cells(read(text))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "cp1251", "cp1252"])
def test_the_encoding_is_detected_where_chardetng_has_no_wheel(read, cells, encoding, monkeypatch):
    text = TEXTS.get(encoding, CHINESE)
    expected = cells(read(text))
    monkeypatch.setitem(sys.modules, "chardetng_py", None)
    assert cells(read(text.encode(encoding))) == expected
    assert decode(b"city,x", "t.csv", None) == ("city,x", ())


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_the_first_foreign_letter_may_come_late(read, encoding):
    table = read(
        ("city,x\n" + "abcdefghijklmnopqrstuvwxyz,1\n" * 9000 + CHINESE.split("\n", 1)[1]).encode(encoding)
    )
    assert table.labels("city").iloc[-1] == "乌鲁木齐市"


@pytest.mark.parametrize("encoding", ["gbk", "cp949", "cp1252"])
def test_a_few_names_among_many_numbers(read, encoding):
    names = [line.split(",")[0] for line in TEXTS[encoding].split()[1:]]
    frame = pd.DataFrame(np.random.default_rng(0).random((len(names), 300)), pd.Index(names, name="city"))
    assert read(frame.to_csv().encode(encoding)).labels("city").tolist() == names


def test_the_encoding_can_be_stated(read):
    assert read("c,x\nŁódź,1\n".encode("cp1250"), encoding="cp1250").labels("c").tolist() == ["Łódź"]
    with pytest.raises(UserError, match=r"is not utf8 text.*option encoding"):
        read(CHINESE.encode("gbk"), encoding="utf8")
    for codec in ("gkb", "hex"):
        with pytest.raises(UserError, match=f"encoding={codec} is not"):
            read(CHINESE, encoding=codec)


def test_cells_of_a_workbook_keep_their_meaning(book, cells):
    table = book(
        [
            [],
            [None, "code", "id", "day", "coastal", "x", "y"],
            [None, "007", 110101001001, datetime.datetime(2020, 1, 31), True, 1.234, "0,5"],
            [None, "008", 110101001002, datetime.date(2021, 2, 1), False, 0.1 + 0.7, "#N/A"],
        ],
        text=["id"],
    )
    assert cells(table)[1:] == [
        ["007", "110101001001", "2020-01-31", "True", 1.234, 0.5],
        ["008", "110101001002", "2021-02-01", "False", 0.1 + 0.7, None],
    ]
    assert table.frame.index.tolist() == [3, 4]


def test_a_formula_that_was_never_calculated_is_missing(book, cells):
    assert cells(book([*ROWS, ["C", "=B2+B3"]]))[-1] == ["C", None]


def test_the_one_sheet_with_a_table_is_read(book, cells):
    table = book(
        {"Cover": [["Cities"], ["Office", "of figures"]], "Data": ROWS, "Old": ROWS, "Sheet3": []},
        hidden=["Old"],
    )
    assert (cells(table), table.notes) == (ROWS, ("Sheets not read: Cover, Old.",))


@pytest.mark.parametrize("titles", [("Towns", "Cities"), ("gdp 2019", "Cities 2020")])
def test_several_tables_ask_for_the_sheet(book, cells, titles):
    sheets = {titles[0]: [["town", "x"], ["T", 1], ["U", 2]], titles[1]: ROWS}
    with pytest.raises(UserError, match=f"{titles[0]}, {titles[1]}.*option sheet"):
        book(sheets)
    with pytest.raises(UserError, match=f"Did you mean '{titles[1]}'"):
        book(sheets, sheet=titles[1].replace("ies", "is"))
    assert cells(book(sheets, sheet=titles[1].upper())) == ROWS


def test_opendocument(read, cells):
    assert cells(read(ods("".join(ods_row(*row) for row in ROWS)), "t.ods")) == ROWS


def test_the_content_decides_and_not_the_extension(read, book, cells, tmp_path):
    book(ROWS)
    assert cells(read((tmp_path / "t.xlsx").read_bytes(), "t.xls")) == ROWS
    assert cells(read("city\tgdp\nA\t1.5\nB\t2\n", "t.xls")) == ROWS


def test_html(read, cells):
    page = """<html><table><tr><td><table>
        <tr><th rowspan=2>city<th colspan=2>2019<th colspan=2>2020<!-- <th>old -->
        <tr><th>Area<br>(ha)<th>Mark<th>Area<br>(ha)<th>Mark
        <tr><td><b>A&amp;B</b><td>1,200<td>1<td>&nbsp;<td>12<sup>1</sup>
        <tr><td>C<td>3<td>4<td>5<td>6</table></table>"""
    table = read(page, "t.xls")
    assert [row[:3] for row in cells(table)[:4]] == [
        ["city", "year", "Area (ha)"], ["A&B", 2019, 1200], ["C", 2019, 3], ["A&B", 2020, None],
    ]  # fmt: skip
    assert table.numbers("mark").tolist() == [1, 4, 12, 6]


@pytest.mark.parametrize("through_parquet", [False, True])
def test_typed_columns(cells, tmp_path, through_parquet):
    frame = pd.DataFrame(
        {
            "city": ["A", " B "],
            "n": pd.array([1, None], "Int64"),
            "id": [2**60, 2**60 + 1],
            "kind": pd.Categorical(["port", None]),
            "day": pd.to_datetime(["2020-01-31", "2021-02-01"]),
            "flag": [True, False],
            "price": [decimal.Decimal("1.10"), None],
            "typed": ["1,234.5", "--"],
            "shape": [b"\xff", b"\x01"],
        }
    ).set_index("city")
    frame.to_parquet(tmp_path / "t.parquet")
    table = read_table(tmp_path / "t.parquet") if through_parquet else Table.of(frame)
    found = dict(zip(cells(table)[0], zip(*cells(table)[1:], strict=True), strict=True))
    assert found == {
        "city": ("A", "B"), "n": (1, None), "id": (str(2**60), str(2**60 + 1)), "kind": ("port", None),
        "day": ("2020-01-31", "2021-02-01"), "flag": ("True", "False"),
        "price": (1.1, None), "typed": (1234.5, None),
    }  # fmt: skip
    assert "shape" in table.notes[0]


def test_a_frame_with_odd_labels_and_mixed_cells(cells):
    frame = pd.DataFrame([[1, "2%", pd.Period("2020Q1")], [3, 4, None]], [7, 9], [2019, ("a", "b"), "q"])
    frame["cut"] = pd.cut([1, 9], [0, 5, 10])
    assert cells(Table.of(frame, text=["2019"])) == [
        ["2019", "a b", "q", "cut"], ["1", 0.02, "2020Q1", "(0, 5]"], ["3", 0.04, None, "(5, 10]"],
    ]  # fmt: skip


def test_a_table_does_not_share_memory_with_the_frame():
    frame = pd.DataFrame({"x": [1.0, 2.0]})
    assert not np.shares_memory(Table.of(frame).frame["x"], frame["x"])


def test_columns_are_found_whatever_their_case_and_padding(read):
    table = read("City,产值（亿元）,GDP total,a,A\nAlda,3.0,0.5,1,2\n")
    assert [table.find(name) for name in (" city", "产值(亿元)", "gdp  total", "A", "a ", "pop")] == [
        "City", "产值（亿元）", "GDP total", "A", None, None,
    ]  # fmt: skip
    assert (table.labels("产值(亿元)").tolist(), table.labels("gdp total").tolist()) == (["3"], ["0.5"])
    assert table.describe() == ["t.csv: 1 row, 5 columns (4 of numbers), 0 missing values."]
    with pytest.raises(UserError, match=r"t\.csv.*Did you mean 'City'"):
        table.column("cty")
    with pytest.raises(UserError, match="row 2: 'Alda' is not a number"):
        table.numbers("city")


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (gzip.compress(b"a,b\n1,2\n")[:-9], "cannot be read"),
        (zipped({"a.csv": "a,b\n1,2\n", "b.csv": ""}), "a.csv, b.csv.*option sheet"),
        (zipped({"[Content_Types].xml": "", "xl/workbook.xml": "<"}), "cannot be read as a workbook"),
        (b"PK\x03\x04 cut off", "cannot be read"),
        (b"PAR1\x15\x04 cut off", "cannot be read"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "or a table of a known format"),
        (b'[{"a": 1}]', "JSON"),
        (b"<!DOCTYPE html><p>Please log in", "no table"),
    ],
    ids=range(8),
)
def test_other_files_are_named_for_what_they_are(read, content, problem):
    with pytest.raises(UserError, match=problem):
        read(content, "t.dat")


def test_a_wrong_path(tmp_path):
    (tmp_path / "cities.csv").touch()
    for path, problem in {
        "citys.csv": r"no file .*citys\.csv\. Did you mean .*cities\.csv",
        "no/t.csv": "no file",
        ".": "a folder",
    }.items():
        with pytest.raises(UserError, match=problem):
            read_table(tmp_path / path)


@pytest.mark.parametrize("cell", ["XFD1048576", "BA50000"])
def test_one_far_away_cell_is_refused(tmp_path, cell):
    workbook = openpyxl.Workbook()
    for row in ROWS:
        workbook.active.append(row)
    workbook.active[cell].number_format = "0.0"
    workbook.save(tmp_path / "styled.xlsx")
    assert len(read_table(tmp_path / "styled.xlsx").frame) == 2
    workbook.active[cell] = 1
    workbook.save(tmp_path / "far.xlsx")
    with pytest.raises(UserError, match=r"Cell limit|far from the table"):
        read_table(tmp_path / "far.xlsx")


def test_one_far_away_cell_is_refused_in_opendocument(read):
    gap = '<table:table-row table:number-rows-repeated="50000"><table:table-cell/></table:table-row>'
    with pytest.raises(UserError, match="far from the table"):
        read(ods(ods_row("a", "b") + gap + ods_row("x", skipped=50)), "t.ods")


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"a," * 30_000 + b"\n1\n", "30,001 columns"),
        (b"a,b\n" + b"1,2\n" * 10_000 + b"," * 19_000, "cells, over the limit"),
        (b"a\n" + b"\n" * limits.ROWS, "rows, over the limit"),
        (b"<table><tr><td colspan=900000 rowspan=9>x", "columns, over the limit"),
    ],
    ids=["columns", "cells", "rows", "html"],
)
def test_a_small_file_cannot_ask_for_a_huge_table(read, content, problem):
    with pytest.raises(UserError, match=problem):
        read(content)


def test_limits_on_size(read, book, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BYTES", limits.BYTES | {"text": 3, "workbook": 10_000})
    monkeypatch.setattr(limits, "CELLS", limits.CELLS | {"typed": 3})
    parquet = pd.DataFrame({"x": range(4)}).to_parquet()
    for attempt in (lambda: read("a\n1\n"), lambda: read(parquet, "t.parquet")):
        with pytest.raises(UserError, match="over the limit"):
            attempt()
    with pytest.raises(UserError, match="unpacked workbook"):
        book(ROWS)


def test_a_cell_of_several_megabytes(read):
    table = read('city,outline,x\nA,"' + "1 2," * 600_000 + '",1\nB,point,2\n')
    assert table.numbers("x").tolist() == [1, 2]


def test_line_ends_in_quotes_all_through_a_large_file(read):
    table = read("city,x\n" + '"' + '",1\n"'.join(["North" + "\nof the river" * 20] * 9000) + '",1\n')
    assert (len(table.frame), table.labels("city").nunique()) == (9000, 1)


def test_a_categorical_stays_categories():
    assert Table.of(pd.DataFrame({"x": pd.Categorical(["1k", "2k"])})).frame["x"].tolist() == ["1k", "2k"]


def test_a_guessed_encoding_shows_a_few_names(read):
    assert "城市, 地区生产总值, 北京市" in read(CHINESE.encode("gbk")).notes[0]


@pytest.mark.parametrize(("sep", "mark"), [("tab", "\t"), ("~", "~"), ("space", " ")])
def test_the_separator_can_be_stated(read, cells, sep, mark):
    assert cells(read(f"a,b{mark}x\nc,d{mark}1\n", sep=sep)) == [["a,b", "x"], ["c,d", 1]]
    with pytest.raises(UserError, match="sep=ab is not"):
        read("a\n1\n", sep="ab")


def test_a_column_is_named_by_a_start_that_fits_no_other(read):
    table = read("city,gdp per head,gdp growth,人口(万人) 全市,人口(万人) 市辖区,x10\nA,1,2,3,4,5\n")
    assert [table.column(name) for name in ("GDP g", "人口 全市")] == ["gdp growth", "人口(万人) 全市"]
    assert table.find("gdp g") is None
    with pytest.raises(UserError, match="'gdp' could be the columns 'gdp per head', 'gdp growth'"):
        table.column("gdp")
    with pytest.raises(UserError, match="unknown column 'x1'"):
        table.column("x1")


def test_a_measure_of_a_long_table_points_to_panel(read):
    table = read("area,measure,value\nA,jobs,1\nA,parks,2\nB,jobs,3\nB,parks,5\n")
    with pytest.raises(UserError, match=r"value of the column 'measure'.*urbanlab panel"):
        table.column("jobs")


def test_columns_keep_their_positions_in_the_sheet(book):
    table = book([[None, "city", None, "x"], [None, "A", None, 1], [None, "B", None, 2]])
    assert table.positions == {2: "city", 4: "x"}


def test_the_first_accent_may_come_late_in_a_large_file(read):
    content = "city,gdp\n" + f"{'Ayr' * 300},1.5\n" * 700 + "São Paulo,2\nMünchen,3\n"
    assert read(content.encode("cp1252")).frame["city"].iloc[-1] == "München"
