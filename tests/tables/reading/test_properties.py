import csv
import io
import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from urbanlab.core.errors import UserError
from urbanlab.tables.office import write_workbook
from urbanlab.tables.reading.grid import Cells
from urbanlab.tables.reading.table import ReadOptions, Table, read_table
from urbanlab.tables.reading.values.numbers import parse_numbers, read_numbers
from urbanlab.tables.writing import write_csv

floats = st.floats(allow_nan=False, allow_infinity=False)
cents = st.integers(-(10**11), 10**11).map(lambda n: n / 100)
places = st.text("abcdé北京", min_size=1, max_size=6).map("{}ton".format)
awkward = st.builds(
    "{}Q{}z".format,
    st.sampled_from(["", "=", "+", "-", "@", "'=", "''+", "<b>", '"']),
    st.text("a1 ,;\"'\n=é市", max_size=6),
)
AS_IT_IS = ReadOptions(missing=[], keep_rows=True)
PIECES = [
    *',,,,;\t\n\n\n\r" -.%()', "1", "2.5", "1,234", "01", "2019", "2020", "a", "city",
    "Total", "Sum", "Note:", "year", "NA", "inf",
    "合计", "East", "万", "m", "\0", "sep=;", "Unit", "1e999", "#", "Unnamed: 0",
    "31/01/2020", "<table>", "<tr>", "<td colspan=2>",
]  # fmt: skip


def tables(names, values):
    row = st.tuples(names, values, st.none() | values, st.none() | values)
    return st.lists(row, min_size=1, max_size=8).map(lambda rows: [["city", "a", "b", "c"], *map(list, rows)])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@given(value=cents, thousands=st.sampled_from(["", ",", " ", "\xa0", "'"]), comma=st.booleans(),
       form=st.sampled_from(["{}", "{} m", "${}", "{} €", " {} "]))  # fmt: skip
def test_a_formatted_number_reads_back(value, thousands, comma, form):
    text = f"{value:,.2f}".replace(",", thousands)
    text = text.translate(str.maketrans(",.", ".,")) if comma else text
    assert parse_numbers(pd.Series([form.format(text)])).item() == value


@given(rows=tables(places, cents), separator=st.sampled_from(",;\t"), comma=st.booleans(),
       end=st.sampled_from(["\n", "\r\n", "\r"]),
       title=st.booleans(), total=st.booleans(), note=st.booleans())  # fmt: skip
def test_any_dress_gives_the_clean_table(folder, cells, rows, separator, comma, end, title, total, note):
    def typed(cell):
        if isinstance(cell, float):
            return f"{cell:,.2f}".translate(str.maketrans(",.", ".," if comma else ",."))
        return cell or "…"

    lines = [*[["Some cities"], []] * title, *([typed(cell) for cell in row] for row in rows)]
    lines += [["Total", *[10**10] * 3]] * total + [["Source: a test"]] * note
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end).writerows(lines)
    (folder / "t.csv").write_bytes(text.getvalue().encode("utf-8-sig"))
    assert cells(read_table(folder / "t.csv", ReadOptions(missing=[]))) == rows


@given(rows=tables(awkward, floats.filter(lambda value: abs(value) < 1e15)))
def test_what_we_write_reads_back(folder, cells, rows):
    frame = pd.DataFrame(rows[1:], columns=rows[0]).astype({"b": float, "c": float})
    write_csv(frame, folder / "w.csv")
    assert cells(read_table(folder / "w.csv", AS_IT_IS)) == rows


@given(rows=tables(awkward, cents))
def test_a_frame_and_our_workbook_agree(folder, cells, rows):
    frame = pd.DataFrame(rows[1:], columns=rows[0])
    write_workbook({"Data": frame}, folder / "w.xlsx")
    assert cells(read_table(folder / "w.xlsx", AS_IT_IS)) == cells(Table.of(frame, options=AS_IT_IS)) == rows


@given(pieces=st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_text_gives_a_sound_table_or_a_user_error(folder, pieces):
    (folder / "f.csv").write_bytes("".join(pieces).encode())
    check_sound(folder / "f.csv")


def test_fuzzing_found_that_a_file_with_no_header_lost_its_first_column(read, cells):
    assert cells(read("1", header=0)) == [["column 1"], [1]]


def test_fuzzing_found_that_a_trailing_point_hid_a_number():
    assert parse_numbers(pd.Series(["8１.", "+04.", "１9.e7"])).tolist() == [81, 4, 19e7]


def check_sound(path):
    with warnings.catch_warnings(action="error"), suppress(UserError):
        table = read_table(path)
        assert table.frame.columns.is_unique
        assert table.frame.size
        assert table.describe()
        for name in table.frame:
            assert table.frame[name].dtype in (np.float64, "str")
            assert table.labels(name).dtype == "str"
            with suppress(UserError):
                assert not np.isinf(table.numbers(name)).any()


@given(
    cells=st.lists(st.from_regex(r"-?[0-9]{0,4},?[0-9]{0,4}", fullmatch=True), min_size=1, max_size=4),
    mark=st.sampled_from(",."),
)
def test_a_cell_reads_the_same_among_bare_numbers_as_beside_one_with_a_unit(cells, mark):
    cells = [cell.replace(",", mark) or None for cell in cells]
    bare = read_numbers(Cells(pa.array(["1 m", *cells], pa.string())[1:]))
    beside = read_numbers(Cells(pa.array([*cells, "1 m"], pa.string())))
    np.testing.assert_array_equal(bare.point, beside.point[:-1])
    np.testing.assert_array_equal(bare.comma, beside.comma[:-1])


@given(
    rows=tables(places, cents | st.integers(0, 2000)),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([0, 1]),
)
def test_the_quick_way_and_the_general_one_agree(folder, cells, rows, separator, quoting):
    with (folder / "q.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    quick, general = (read_table(folder / "q.csv", ReadOptions(header=header)) for header in (None, 1))
    assert (cells(quick), quick.notes) == (cells(general), general.notes)
