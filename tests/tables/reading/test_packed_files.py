"""Compressed and encrypted files, and those of statistics programs."""

import bz2
import gzip
import io
import logging
import lzma
import zipfile

import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from msoffcrypto.format.ooxml import OOXMLFile

from urbanlab.core.errors import UserError
from urbanlab.tables.reading.table import read_table

CSV = b"city,gdp\nA,1.5\nB,2\n"
ROWS = [["city", "gdp"], ["A", 1.5], ["B", 2]]


def zipped(*names):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, CSV if name.endswith("data.csv") else b"x")
    return content.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, pa.Codec("zstd").compress])
def test_a_compressed_file(read, cells, pack):
    assert cells(read(bytes(pack(CSV)))) == ROWS
    assert cells(read(bytes(pack(b"Title\n" + CSV)))) == ROWS


def test_a_zip(read, cells):
    assert cells(read(zipped("folder/data.csv", "__MACOSX/._data.csv"))) == ROWS
    assert cells(read(zipped("notes.txt", "data.csv"), sheet="data.csv")) == ROWS


def test_a_workbook_under_the_built_in_key_or_a_password(read, book, cells, tmp_path):
    def encrypted(password):
        with (tmp_path / "t.xlsx").open("rb") as file:
            OOXMLFile(file).encrypt(password, content := io.BytesIO())
        return content.getvalue()

    book(ROWS)
    assert cells(read(encrypted("VelvetSweatshop"), "e.xlsx")) == ROWS
    # An OLE file may end in an archive, as one with a theme does.
    also_a_zip = encrypted("VelvetSweatshop") + b"PK\x05\x06".ljust(512, b"\0")
    assert zipfile.is_zipfile(io.BytesIO(also_a_zip))
    assert cells(read(also_a_zip, "e.xlsx")) == ROWS
    with pytest.raises(UserError, match="protected by a password"):
        read(encrypted("secret"), "e.xlsx")


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_sav])
def test_stata_and_spss_with_their_labels(tmp_path, cells, write):
    frame = pd.DataFrame({"city": ["A", "B", "C"], "size": [1, 2, None], "v3": [1.0, 4.0, 7.0]})
    labels = {"size": {1: "1k", 2: "2k"}, "v3": {1: "never", 7: "always"}}
    write(frame, tmp_path / "t", column_labels={"v3": "Trips by bus"}, variable_value_labels=labels)
    table = read_table(tmp_path / "t")
    assert cells(table) == [["city", "size", "v3"], ["A", "1k", 1], ["B", "2k", 4], ["C", None, 7]]
    assert table.column("trips") == "v3"


def test_sas_transport_and_old_stata(tmp_path, cells):
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0])
    pyreadstat.write_xport(frame, tmp_path / "t.xpt")
    frame.to_stata(tmp_path / "t.dta", write_index=False, version=114)
    assert cells(read_table(tmp_path / "t.xpt")) == cells(read_table(tmp_path / "t.dta")) == ROWS


def test_a_damaged_stata_file(read):
    with pytest.raises(UserError, match="cannot be read"):
        read(b"<stata_dta><header>cut off")


@pytest.mark.parametrize(
    ("name", "column", "beijing"),
    [("gdp", "地区生产总值(当年", 280_149_400), ("sectors", "第三产业", 80.56),
     ("emissions", "工业二氧化硫", 3799), ("population", "年末总户数 全市", 543)],
)  # fmt: skip
def test_the_real_city_yearbook(real_data, monkeypatch, name, column, beijing):
    monkeypatch.setattr(logging.root, "handlers", [])
    table = read_table(real_data / f"yearbook/{name}.xls")
    assert (table.labels("城市").nunique(), len(table.frame), table.faults) == (298, 298, {})
    assert table.numbers(column).iloc[0] == beijing
    assert not logging.root.handlers


def test_the_real_shanghai_yearbook(real_data):
    ages, health = (read_table(real_data / f"yearbook/shanghai_{n}.xls").frame for n in ("C0206", "C2103"))
    assert (ages.shape, health.shape) == ((16, 6), (16, 6))
    assert list(health)[:4] == ["地区", "机构数", "床位数", "卫生技术人员"]
