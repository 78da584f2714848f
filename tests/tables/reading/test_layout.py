import pytest

from urbanlab.core.errors import UserError

HEAD = "city,gdp,pop\n"
TOP, BOTTOM = "Alda,1.5,10\nBree,2.5,30\n", "Cole,4.25,25\nDorn,8,5\n"
BODY = TOP + BOTTOM
CLEAN = [["city", "gdp", "pop"], ["Alda", 1.5, 10], ["Bree", 2.5, 30], ["Cole", 4.25, 25], ["Dorn", 8, 5]]

# Each layout with a word from the row that must be listed as left out.
LAYOUTS = {
    "title": ("Cities of the plain\n\n" + HEAD + BODY, "1 (Cities"),
    "padded title": ("Cities,,\n,,\n" + HEAD + BODY, "Cities"),
    "title with a comma": ("Cities, 2020\n" + HEAD + BODY, "Cities"),
    "title with commas": ("Cities, towns, villages, 2020\n\n" + HEAD + BODY, "Cities"),
    "numbered title": ("Table 3: output, people, area\n" + HEAD + BODY, "Table 3"),
    "title and unit": ("Cities,,Unit: yuan\n" + HEAD + BODY, "Cities"),
    "year as title": ("2020\n" + HEAD + BODY, "2020"),
    "export details": ("Exported,2024-01-01\nRows,4\nYear,2020\n" + HEAD + BODY, "Rows"),
    "details with colons": ("Exported:,today\nBy:,office\n\n" + HEAD + BODY, "By:"),
    "comments": ("# made by a script, on Monday, at noon\n" + HEAD + BODY, "made by"),
    "units": (HEAD + ",亿元,万人\n" + BODY, "亿元"),
    "labelled units": (HEAD + "Unit,EUR million,persons\n" + BODY, "Unit"),
    "bracketed units": (HEAD + "name,(bn),(k)\n" + BODY, "name"),
    "unknown units": (HEAD + ",quintals,souls\n" + BODY, "quintals"),
    "one unit": (HEAD + ",%,\n" + BODY, "%"),
    "dashes for units": (HEAD + ",-,-\n" + BODY, "2 (-)"),
    "scaled units": (HEAD + ",100 million yuan,10000 persons\n" + BODY, "100 million"),
    "thousands as a unit": (HEAD + "Unit,%,1 000\n" + BODY, "Unit"),
    "thousands cut short": (HEAD + ",$m,'000\n" + BODY, "$m"),
    "numbers of the number columns": (HEAD + ",(1),(2)\n" + BODY, "(1)"),
    "continued with a title": (
        HEAD + TOP + "Table 1 (continued),,\nUnit: t,,\n" + HEAD + BOTTOM,
        "continued",
    ),
    "note amid the rows": (HEAD + TOP + "* provisional figures,,\n" + BOTTOM, "provisional"),
    "note in two cells": (HEAD + BODY + "Note,2020 figures are estimates,\n", "Note"),
    "source in three cells": (HEAD + BODY + "Source,Census,2020\n", "Source"),
    "page number": (HEAD + BODY + "Page 1 of 1,,\n", "Page"),
    "spanish total": (HEAD + "Total Nacional,99,99\n" + BODY, "Nacional"),
    "polish total": (HEAD + BODY + "Razem,16.25,70\n", "Razem"),
    "total of more rows than shown": (HEAD + TOP + "Total,99,99\n" + BOTTOM, "4 (Total)"),
    "total of rates under a title": ("Table 1\n" + HEAD + TOP + "Total,2,20\n" + BOTTOM, "5 (Total)"),
    "headings with dashes": (HEAD + "东部地区,-,-\n" + TOP + "西部地区,…,…\n" + BOTTOM, "5 (西部地区)"),
    "groups with dashes": (HEAD + "Coastal cities,—,—\n" + TOP + "Zone B,—,—\n" + BOTTOM, "5 (Zone B)"),
    "provinces as headings": (HEAD + "河  北,,\n" + TOP + "山  西,,\n" + BOTTOM, "5 (山  西)"),
    "groups": ("Place,Values,\n" + HEAD + BODY, "Place"),
    "repeated groups": ("Place,Values,Values\n" + HEAD + BODY, "Place"),
    "name above its row": ("city,Values,\n,gdp,pop\n" + BODY, "1 (city)"),
    "column numbers": (HEAD + "(1),(2),(3)\n" + BODY, "(1)"),
    "chinese column numbers": (HEAD + "甲,1,2\n" + BODY, "甲"),
    "continued": (HEAD + TOP + "续表,,\n" + HEAD + BOTTOM, "续表"),
    "numbered notes": (HEAD + BODY + "1 Rounded,,\n2 With suburbs,,\n", "suburbs"),
    "unmarked note": (HEAD + BODY + "本表按当年价格计算,,\n", "本表"),
    "credit": (HEAD + BODY + "Made with StatTool\n", "StatTool"),
    "rule above notes": (HEAD + BODY + "______\nStand: 2024\n", "___"),
    "tags": (HEAD + "#adm2+name,#value,#population\n" + BODY, "#adm2"),
    "statistics": (HEAD + BODY + "Min,1.5,5\nMax,8,30\nStd. dev.,2.9,11.9\n", "7 (Max)"),
    "whole city": (HEAD + "全 市,99,99\n" + BODY, "全市"),
    "french total": (HEAD + BODY + "Ensemble,16.25,12\n", "Ensemble"),
    "total named for the country": ("Table 1\n" + HEAD + "Arnor,16.25,70\n" + BODY, "3 (Arnor)"),
    "total amid the rows": (HEAD + TOP + "Total,16.25,70\n" + BOTTOM, "4 (Total)"),
    "headings in capitals": (HEAD + "ARNOR,,\n" + TOP + "GONDOR,,\n" + BOTTOM, "5 (GONDOR)"),
    "headings under a title": ("Table 1\n" + HEAD + "Arnor,,\n" + TOP + "Gondor,,\n" + BOTTOM, "6 (Gondor)"),
    "markdown": (
        "".join(f"|{row}|\n" for row in (HEAD + "---,--:,--:\n" + BODY).replace(",", "|").split()),
        "---",
    ),
    "source": (HEAD + BODY + "Source: the office, 2020\n", "Source"),
    "wide note": (HEAD + BODY + "Note: a, b, c, d, e\n1) more\n", "1) more"),
    "sentence": (HEAD + BODY + "Figures for Dorn are provisional\n", "Figures"),
    "starred": (HEAD + BODY + "* estimate,,\n", "estimate"),
    "after a gap": (HEAD + BODY + "\nStatOffice\n", "StatOffice"),
    "chinese note": (HEAD + BODY + "注：按当年价格计算,,\n", "注"),
    "total": (HEAD + BODY + "Total,16.25,70\n", "6 (Total)"),
    "total first": (HEAD + "全  国,99,99\n" + BODY, "全国"),
    "sum": (HEAD + BODY + "Sum,16.25,70\n", "Sum"),
    "mean": (HEAD + BODY + "Average,4.06,17.5\n", "Average"),
    "nameless total": (HEAD + BODY + ",16.25,70\n", "6 (no name)"),
    "subtotals": (
        HEAD + TOP + "East total,4,40\n" + BOTTOM + "West total,12.25,30\nTotal,16.25,70\n",
        "West",
    ),
    "province totals": (HEAD + "河北省,4,40\n" + TOP + "山西省,12.25,30\n" + BOTTOM, "山西省"),
    "headings": (HEAD + "Uplands,,\n" + TOP + "Lowlands,,\n" + BOTTOM, "5 (Lowlands)"),
    "one region": (HEAD + TOP + "西部地区,,\n" + BOTTOM, "西部"),
    "page break": (HEAD + TOP + HEAD + BOTTOM, "4 (city)"),
    "pandas index": (
        "," + HEAD + "".join(f"{3 * n},{row}\n" for n, row in enumerate(BODY.split())),
        "row numbers",
    ),
    "index saved twice": (
        ",Unnamed: 0," + HEAD + "".join(f"{n},{n},{row}\n" for n, row in enumerate(BODY.split())),
        "row numbers",
    ),
}
SPELLINGS = {
    "clean": HEAD + BODY,
    "empty rows": "\n" + HEAD + "\n" + TOP + ",,\n  \n" + BOTTOM + "\n\n",
    "doubled line ends": (HEAD + BODY).replace("\n", "\r\r\n"),
    "old Mac": (HEAD + BODY).replace("\n", "\r"),
    "empty columns": "".join(f",{row.replace(',', ',,', 1)},\n" for row in (HEAD + BODY).split()),
    "separator after data only": HEAD + BODY.replace("\n", ",\n"),
    "tabs": (HEAD + BODY).replace(",", "\t"),
    "spaces": (HEAD + BODY).replace(",", "   "),
    "bars": (HEAD + BODY).replace(",", "|"),
    "decimal commas": (HEAD + BODY).replace(",", ";").replace(".", ","),
    "stated separator": "sep=;\n" + (HEAD + BODY).replace(",", ";"),
    "padding": (HEAD + BODY).replace(",", " ,\xa0"),
    "quotes after spaces": "".join('"' + row.replace(",", '", "') + '"\n' for row in (HEAD + BODY).split()),
}


@pytest.mark.parametrize(("content", "listed"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_layout_gives_the_clean_table_and_lists_what_it_left_out(read, cells, content, listed):
    table = read(content)
    assert cells(table) == CLEAN
    assert listed in " ".join(table.notes)


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_a_spelling_gives_the_clean_table_with_nothing_to_note(read, cells, content):
    table = read(content)
    assert (cells(table), table.notes) == (CLEAN, ())


@pytest.mark.parametrize("position", [0, 2, 4])
@pytest.mark.parametrize(
    "row",
    ["Lhasa,,", "Lhasa,--,…", "Lhasa,,3", "Lhasa", "Rio de Janeiro,,", "Lhasa,<1%,<1%", "阿里地区,,",
     "Totalville,1,2", "Total Hill,1,2", "Sum,1,2",
     "North,1,2", "Mean,1,2", "Source,1,2", ",1,2", "city,1,2", "Lhasa,pending,3",
     "Lhasa,pending,pending", "Lhasa,2019,2020", "Total,1,2", "Nation,3,20", "Nan,1,2", "None,,",
     "Are,,", "End,,", "29 Palms,,", "Eastern,,", "Lhasa,(NA),(..)", "Lhasa,n/c,s/d", "Lhasa,unknown,unknown",
     "Lhasa,16.25,7", "Lhasa,4.0625,17.5"],
)  # fmt: skip
def test_a_real_row_is_never_lost(read, row, position):
    rows = BODY.split()
    rows.insert(position, row)
    table = read(HEAD + "\n".join(rows))
    assert list(table.frame) == CLEAN[0]
    assert table.frame.index.tolist() == [2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    "content",
    [
        HEAD + TOP + "Total,3,20\n" + BOTTOM,
        HEAD + "Ames,,\n" + TOP + "Byre,,\n" + BOTTOM,
        (HEAD + "Ames,,\n" + TOP + "Byre,,\n" + BOTTOM).upper(),
        HEAD + "北京市,1,2\n河北省,,\n上海市,4,5\n江苏省,7,9\n",
        HEAD + "North Bend,-,-\n" + TOP + "South Bend,-,-\n" + BOTTOM,
        HEAD + "河北,,\n山西,1,2\n西藏,,\n青海,3,4\n",
        "region,city,a,b\nEast,A,,\nEast,B,1,2\nWest,C,-,-\nWest,D,3,4\n",
        "name,a\n北京市,1\n河北省,5\n天津市,2\n上海市,3\n山西省,7\n江苏省,8\n湖北省,…\n四川省,…\n",
        ",label\nr9,0\nr1,0\nr2,1\n",
        HEAD + "甲,1,2\n乙,3,4\n",
        "city,a,b,c\nCentral,3,7,9\nAlda,1,10,5\nBree,2,30,6\n",
        "level,a,b,c\nlow,1,5,9\nhigh,3,3,4\naverage,2,1,1\n",
        "city,year,a,b\nAlda,2019,1,5\n,2020,2,7\n,2021,3,9\n",
        "city,sex,a\nA,Male,1\nA,Female,2\nA,Total,3\nB,Male,1\nB,Female,2\nB,Total,3\n",
        "fips,sex,a\n1001,Total,3\n1003,Total,4\n",
        "origin,city,a\nSource: census,A,1\nSource: survey,B,2\n",
        "origin,city,a\n,A,1\nNote: estimated,B,2\n,C,3\n",
        HEAD + TOP + "Eyre,[q],(B)\n" + BOTTOM,
    ],
)
def test_a_clean_table_keeps_every_row(read, content):
    assert len(read(content).frame) == content.count("\n") - 1


def test_a_sum_that_may_be_chance_is_pointed_out(read):
    assert read("city,x\nArnor,70\nA,11\nB,29\nC,30\n").notes == (
        "Kept, though they may sum up other rows: row 2 (Arnor).",
    )


@pytest.mark.parametrize(
    "content",
    [
        "city,a,b,c\nA,1,1,5\nB,0,0,6\nC,1,0,2\nD,0,1,2\n",
        "city,a\nA,8455\nB,1996\nC,3201\nD,3267\n",
        "city,a,b,c\nA,300,5,1\nB,100,1,2\nC,100,2,3\nD,100,9,4\n",
        "city,a\nAmes,\nBree,1\nCole,\nDorn,2\n",
    ],
)
def test_a_title_does_not_cost_a_place_its_row(read, content):
    assert len(read("Table 1\n" + content).frame) == 4


@pytest.mark.parametrize(
    "content",
    [
        "城市,City,a,b\n东部地区,East,,\n北京,Beijing,1,2\n西部地区,West,,\n成都,Chengdu,3,4\n",
        "序号,城市,a,b\n一,东部,,\n1,北京,1,2\n二,西部,,\n2,成都,3,4\n",
    ],
)
def test_a_heading_in_two_cells(read, content):
    assert read(content).labels("城市").tolist() == ["北京", "成都"]


def test_a_total_with_a_code_of_its_own(read):
    assert len(read("code,name,x\nA1,Alda,1\nA2,Bree,2\nA3,Cole,4\nTOT,Total,7\n").frame) == 3


def test_total_and_average_as_categories_are_data(read):
    rows = [f"{city},{sex},{n}" for n, city in enumerate("ABCD") for sex in ("Male", "Total")]
    assert len(read("city,sex,x\n" + "\n".join(rows)).frame) == 8
    assert len(read("level,x,y\naverage,1,9\nhigh,7,2\nlow,3,3\naverage,5,1\n").frame) == 4


def test_rows_can_be_kept_on_request(read):
    assert read(HEAD + BODY + "Total,16.25,70\n", keep_rows=True).labels("city").iloc[-1] == "Total"


def test_a_total_in_a_column_of_codes_leaves_them_numbers(read, cells):
    table = read("code,name,x\nNorth,,\n11,A,1\n12,B,2\nTotal,,3\nFigures are rounded,,\n")
    assert cells(table) == [["code", "name", "x"], [11, "A", 1], [12, "B", 2]]


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("city,2019,2020\nA,1,2\nB,2019,2020\n", ["city", "2019", "2020"], 2),
        ("GDP\nIndicator,GDP\ncity,2019,2020\n,亿元,亿元\nA,1,2\nB,3,4\n", ["city", "2019", "2020"], 2),
        ("0,1,2\n0.5,0.25,1\n1,2,3\n", ["0", "1", "2"], 2),
        ("city,0岁,1岁\nA,1,2\nB,3,4\n", ["city", "0岁", "1岁"], 2),
        ("city,5,10,total\nA,1,2,3\nB,3,4,7\n", ["city", "5", "10", "total"], 2),
        (",gdp\nA,1.5\nB,2.5\n", ["column 1", "gdp"], 2),
        (",gdp,pop\n110100,1.5,1\n120100,2.5,2\n", ["column 1", "gdp", "pop"], 2),
        ("building height\n12.5 m\n13.1 m\n", ["building height"], 2),
        ("gdp\n1.5\n2.5\n", ["gdp"], 2),
        ("city\nNew York\nRio de Janeiro\n", ["city"], 2),
        ("city,gdp\nA,1\n", ["city", "gdp"], 1),
        ("city,gdp,pop\nA,,\n", ["city", "gdp", "pop"], 1),
        ("Cities\nname,kind\nA,port\nB,\nC,inland\nD,\n", ["name", "kind"], 4),
        ("indicator,group,standards\na,x,1;2;3\nb,y,4;5;6\n", ["indicator", "group", "standards"], 2),
        ("city,gdp,gdp,gdp (1)\nA,1,2,3\n", ["city", "gdp (2)", "gdp (3)", "gdp (1)"], 1),
        ("city,gdp,gdp\n,yuan,%\nA,1,2\nB,3,4\n", ["city", "gdp yuan", "gdp %"], 2),
        ("city,Urban,,Rural,\n,men,women,men,women\nA,1,2,3,4\nB,5,6,7,8\n",
         ["city", "Urban men", "Urban women", "Rural men", "Rural women"], 2),
        ("城市,产值,人口\nCity,Output,Population\nA,1,2\nB,3,4\n", ["城市", "产值", "人口"], 2),
        ('"地  区","生产\n总值","Area\n(ha)"\nA,1,2\n', ["地区", "生产总值", "Area (ha)"], 1),
    ],
)  # fmt: skip
def test_names_from_the_header(read, content, names, rows):
    frame = read(content).frame
    assert (list(frame), len(frame)) == (names, rows)


def test_rows_keep_their_number_in_the_file(read):
    assert read("Title\n\n" + HEAD + TOP + "\n" + BOTTOM).frame.index.tolist() == [4, 5, 7, 8]


def test_a_file_without_a_header_asks_for_the_option(read, cells):
    with pytest.raises(UserError, match=r"row 1 \(Alda\) holds numbers.*header=0"):
        read(BODY)
    assert cells(read(BODY, header=0)) == [["column 1", "column 2", "column 3"], *CLEAN[1:]]


def test_two_rows_of_names_ask_for_the_option(read, cells):
    content = "place,output,heads\n" + HEAD + BODY
    with pytest.raises(UserError, match=r"rows 1 \(place\), 2 \(city\).*option header"):
        read(content)
    assert cells(read(content, header=2)) == CLEAN
    assert cells(read(content, header=1)) == [["place", "output", "heads"], *CLEAN[1:]]


def test_a_short_row_is_filled_and_noted(read, cells):
    table = read(HEAD + "Alda,1.5\n" + BOTTOM)
    assert cells(table)[1] == ["Alda", 1.5, None]
    assert "row 2 (Alda)" in table.notes[0]


@pytest.mark.parametrize(
    ("content", "options", "problem"),
    [
        (HEAD + TOP + "Paris, TX,3,4\n" + BOTTOM, {}, r"row 4 \(Paris\) has more fields"),
        (HEAD + BODY * 40 + "Eyre,1,234.5,4\n", {}, r"row 162 \(Eyre\) has more fields"),
        ("city,gdp\nA,1,5\nB,2,5\n", {}, r"row 2 \(A\) has more fields"),
        (HEAD + '"Alda,1,2\n' + BODY, {}, "line 2: a quote"),
        (HEAD + TOP + '"Eyre,1,2\nFal,3,4\n"Gil,5,6\n', {}, "line 4: a quote"),
        ("city,2019,2020\nA,1,2\ncity,2021,2022\nA,3,4\n", {}, "row 3.*second table"),
        ("city,,2019,,,2020,\n,a,b,c,a,b,c\nA,1,2,3,4,5,6\nB,1,2,3,4,5,6\n", {}, "'a' has no year"),
        (HEAD, {}, "no rows of data"),
        ("", {}, "is empty"),
        (" \n,,\n", {}, "is empty"),
        (HEAD + BODY, {"header": 9}, "header=9"),
        (HEAD + BODY, {"header": "first"}, "not a row number"),
        (HEAD + BODY, {"decimal": "x"}, "not a decimal mark"),
    ],
)
def test_what_cannot_be_read_safely_is_refused(read, content, options, problem):
    with pytest.raises(UserError, match=problem):
        read(content, **options)


def test_a_header_that_was_missed_is_pointed_out(read, cells):
    content = "Report,Cities\nRows,3\ncity,gdp\nA,1.5\nB,2.5\nC,3\n"
    with pytest.raises(UserError, match="header=3"):
        read(content).column("gdp")
    assert cells(read(content, header=3))[:2] == [["city", "gdp"], ["A", 1.5]]
