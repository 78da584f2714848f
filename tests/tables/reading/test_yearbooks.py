import pandas as pd
import pytest

from urbanlab.core.errors import UserError
from urbanlab.tables.reading.table import read_table

TIDY = [
    ["城市", "year", "产值", "人口"],
    ["北京", 2019, 1200.5, 21], ["石家庄", 2019, 30, 11], ["太原", 2019, None, 5],
    ["北京", 2020, 1300, 22], ["石家庄", 2020, 31, 12], ["太原", 2020, 9, 6],
]  # fmt: skip
BODY = [
    ["全  国", "9,999", 99, "9,999", 99],
    ["甲组"],
    ["  北　京", "1,200.5", "21", "1,300", 22],
    ["石 家 庄", 30, 11, 31, 12],
    ["乙组"],
    ["太  原 ", "…", 5, 9, "6"],
    ["合计", 1230.5, 37, 1340, 40],
    [],
    ["注：按当年价格计算。"],
]
NAMES = [None, "产值", "人口", "产值", "人口"]
HEADERS = {
    "merged": ([["城市", 2019, None, 2020], NAMES], ["A2:A3", "B2:C2", "D2:E2"]),
    "merges lost": ([["城市", "2019年", None, "2020年"], NAMES], []),
    "years repeated": ([["城市", 2019, 2019, 2020, 2020], ["城市", *NAMES[1:]]], []),
    "name in the lower row": ([[None, 2019, None, 2020], ["城市", *NAMES[1:]]], ["B2:C2", "D2:E2"]),
    "units": ([["城市", 2019, None, 2020], NAMES, [None, "亿元", "万人", "亿元", "万人"]], []),
}


@pytest.mark.parametrize(("header", "merges"), HEADERS.values(), ids=HEADERS)
def test_years_over_indicators_are_stacked(book, cells, header, merges):
    table = book([["2-1 主要指标"], *header, *BODY], merges=["A1:E1", *merges])
    assert cells(table) == TIDY
    assert all(word in " ".join(table.notes) for word in ("全国", "甲组", "乙组", "合计", "注", "主要指标"))


@pytest.mark.parametrize("merges", [[], ["A1:A2", "B1:C1", "D1:E1"]])
def test_indicators_over_years_are_stacked(book, cells, merges):
    body = [[row[0], *row[1::2], *row[2::2]] for row in BODY if row]
    assert (
        cells(book([["城市", "产值", None, "人口"], [None, 2019, 2020, 2019, 2020], *body], merges)) == TIDY
    )


def test_columns_without_a_year_are_repeated(book, cells):
    header = [
        ["code", "city", 2019, None, 2020, None, None],
        [None, None, "a", "count", "a", "count", "area"],
    ]
    table = book([*header, ["01", "A", 1, 2, 3, 4, 50], ["02", "B", 5, 6, 7, 8, 60]], ["C1:D1", "E1:F1"])
    assert cells(table)[0] == ["code", "year", "city", "area", "a", "count"]
    assert cells(table)[3] == ["01", 2020, "A", 50, 3, 4]


@pytest.mark.parametrize("headings", [[], ["东部地区", "西部地区"], ["甲组", "乙组"]])
def test_a_city_with_no_values_is_no_heading(book, headings):
    rows = [["北京市", 1, 2, 3, 4], ["拉萨市"], ["西安市", 5, 6, 7, 9]]
    for at, heading in enumerate(headings):
        rows.insert(2 * at, [heading])
    table = book([["2-1 主要指标"], ["城市", 2019, None, 2020], NAMES, *rows])
    assert table.labels("城市").tolist() == ["北京市", "拉萨市", "西安市"] * 2


def test_one_sheet_a_year(book, cells):
    sheets = {
        "说明": [["本表的说明"]],
        "2019年": [["2019年主要指标"], ["城市", "产值", "人口"], *(row[:3] for row in BODY)],
        "2020年": [["人口 ", "城市", "产值"], [22, "北京", 1300], [12, "石家庄", 31], [6, "太原", 9]],
    }
    table = book(sheets)
    assert cells(table) == TIDY
    assert table.notes[0] == "Sheet not read: 说明."
    assert cells(book(sheets, sheet=3)) == cells(book(sheets, sheet="2020年"))


def test_what_each_years_sheet_repeats_is_said_once(book):
    rows = [["城市", "产值", "人口"], *(row[:3] for row in BODY)]
    table = book({str(year): [[f"{year}年主要指标"], *rows] for year in (2019, 2020, 2021)})
    assert [note for note in table.notes if "header" in note] == [
        "Sheet '2019': Left out above the header: row 1 (2019年主要指标). Likewise on 2020, 2021."
    ]


def test_a_column_that_one_year_lacks_is_noted(book):
    table = book(
        {
            "2019": [["city", "a"], ["A", 1]],
            "2020": [["city", "a", "b"], ["A", 2, "?!"], ["B", 3, 4], ["C", 3, 5]],
        }
    )
    assert "Missing throughout 2019, which has no such column: b." in table.notes
    with pytest.raises(UserError, match=r"column 'b', row 2 \(2020\)"):
        table.numbers("b")


def test_a_two_row_header_written_by_pandas(read, cells):
    wide = (
        pd.DataFrame(TIDY[1:], columns=TIDY[0])
        .pivot(index="城市", columns="year")
        .rename_axis(columns=[None, None])
    )
    for frame in (wide, wide.swaplevel(axis=1).sort_index(axis=1)):
        assert cells(read(frame.loc[["北京", "石家庄", "太原"]].to_csv())) == TIDY


@pytest.mark.parametrize(
    "content",
    [
        "city,a,b\n2019,,\nA,1,2\nB,3,4\n2020,,\nA,5,6\nB,7,8\n",
        "2019\ncity,a,b\nA,1,2\nB,3,4\n\n2020\ncity,a,b\nA,5,6\nB,7,8\n",
    ],
)
def test_years_as_headings(read, content):
    table = read(content)
    assert table.numbers("year").tolist() == [2019, 2019, 2020, 2020]
    assert table.labels("city").tolist() == list("ABAB")


def test_a_name_merged_down_its_years(book):
    table = book([["city", "year", "x"], ["A", 2019, 1], [None, 2020, 2], ["B", 2019, 3]], ["A2:A3"])
    assert table.labels("city").tolist() == list("AAB")


def test_the_real_provincial_table(real_data):
    table = read_table(real_data / "saved_tables/nbs_provincial_gdp_gbk.csv")
    gdp = table.frame.set_index("地区")
    assert (table.frame.shape, table.frame.index[0], gdp.isna().sum().sum()) == ((31, 26), 5, 0)
    assert (gdp.loc["广东省", "2017年"], gdp.loc["新疆维吾尔自治区", "1993年"]) == (89705.23, 495.25)


def test_the_real_binary_workbook(real_data):
    gdp = read_table(real_data / "saved_tables/nbs_major_cities_gdp.xls").frame.set_index("地区")
    assert (gdp.shape, gdp["2019年"].isna().sum()) == ((36, 5), 32)
    assert (gdp.loc["北京", "2019年"], gdp.loc["乌鲁木齐", "2015年"]) == (35371.28, 2631.64)


def test_the_real_web_page_saved_as_xls(real_data):
    crops = read_table(real_data / "saved_tables/india_crops_html.xls").frame.set_index(["heading", "year"])
    assert len(crops) == 3 * 4
    assert crops.loc[("1. Cotton(lint)", "2019 - 2020"), "Area (Hectare)"] == 159250
    assert crops.loc[("2. Rice", "2020 - 2021"), "Production (Tonnes)"] == 33172.49
    assert crops.loc[("3. Soyabean", "2022 - 2023"), "Yield (Ton./Ha.)"] == 1.81


@pytest.mark.parametrize(
    "name", ["china_census/population.csv", "china_census/indicators_2010.csv", "xu2023/counties.csv"]
)
def test_real_clean_files_agree_with_pandas(real_data, name):
    table = read_table(real_data / name)
    pd.testing.assert_frame_equal(
        table.frame.reset_index(drop=True), pd.read_csv(real_data / name), check_dtype=False
    )
    assert table.notes == ()


def test_provinces_among_their_cities_are_left_out_or_reported(read):
    rows = "黑龙江省,10,20 哈尔滨市,4,8 大庆市,6,12 上海市,7,9 云南省,30,40 昆明市,8,9 曲靖市,3,2"
    left_out, kept = read("\n".join(["地区,产值,人口", *rows.split()])).notes
    assert left_out.startswith("Left out as totals or means of other rows: row 2 (黑龙江省).")
    assert kept == "Kept, though named like totals, as they are no sums: row 6 (云南省)."


def test_pages_with_bilingual_headers_and_indented_places(book, cells):
    def top(title, word):
        names = ["城  市", "City", f"人口(万人)\n{word}", None]
        return [[title], ["单位：万人"], names, [None, None, "全 市\nTotal", "市辖区\nDistricts"]]

    rows = [
        *top("2-1 人口", "Population"),
        ["甲市", "Jia", "9", "8"],
        ["子省", "Zi"],
        ["  乙市", "  Yi", "7", "1"],
    ]
    rows += [
        ["  丙市", "  Bing"],
        *top("2-1 续表 1 continued", "Popul."),
        ["丑省", "Chou"],
        ["  丁市", "  Ding", 5, 3],
    ]
    table = book(rows)
    assert [row[::2] for row in cells(table)[1:]] == [["甲市", 9], ["乙市", 7], ["丙市", None], ["丁市", 5]]


def test_names_above_units_beside_a_group(book):
    header = [["地区", "机构数", "床位数", "其中"], [None, "（个）", "（张）", "# 医师", "护士"]]
    table = book([*header, ["甲", 1, 2, 3, 4], ["乙", 5, 6, 7, 9]], ["A1:A2", "D1:E1"])
    assert list(table.frame) == ["地区", "机构数", "床位数", "医师", "护士"]
    narrow = book([*(row[:4] for row in header), ["甲", 1, 2, 3], ["乙", 5, 6, 7]])
    assert list(narrow.frame) == ["地区", "机构数", "床位数", "医师"]


@pytest.mark.parametrize("label", ["Ano", "Population"])
def test_years_under_one_label_are_the_names(book, label):
    table = book([["Town", label], [None, 2010, 2020], ["A", 1, 2], ["B", 3, 5]], ["A1:A2", "B1:C1"])
    assert list(table.frame) == ["Town", "2010", "2020"]


def test_a_table_for_each_year_on_one_sheet(book, cells):
    def block(year, names):
        return [["Jobs"], [], ["date", year], [], names, ["A", year - 2000, 2], ["B", 3, 4], []]

    names = ["town", "jobs", "homes"]
    assert cells(book(block(2018, names) + block(2019, names)))[1::2] == [
        ["A", 18, 2, 2018],
        ["A", 19, 2, 2019],
    ]
    with pytest.raises(UserError, match=r"row 13 \(town\) starts a second table"):
        book(block(2018, names) + block(2019, ["town", "cars", "buses"]))
