"""Made-up figures in the layouts of statistical offices and programs."""

import pytest

DOWNLOADS = {
    "Eurostat": (
        "unit,geo\\TIME_PERIOD\t2019 \t2020 \n"
        "NR,AT\t12.3 \t12.5 p\nNR,BE\t11.1 e\t: @C\nNR,BG\t: \t13 bm\n",
        [["unit", "geo", "2019", "2020"], ["NR", "AT", 12.3, 12.5], ["NR", "BE", 11.1, None],
         ["NR", "BG", None, 13]],
    ),
    "Eurostat, one key": (
        "geo\\time\t2019 \nAT\t12.345 b\nBE\t987 \n",
        [["geo", "2019"], ["AT", 12.345], ["BE", 987]],
    ),
    "World Bank": (
        '"Data Source","Indicators",\n\n"Last Updated Date","2024-06-28",\n\n'
        '"Country Name","Code","1960","1961",\n"Aruba","AW","","50.7",\n"Namibia","NA","","",\n',
        [["Country Name", "Code", "1960", "1961"], ["Aruba", "AW", None, 50.7],
         ["Namibia", "NA", None, None]],
    ),
    "US Census": (
        '"GEO_ID","B01003_001E","B01003_001M",\n"Geography","Estimate!!Total","Margin of Error!!Total",\n'
        '"US01001","582","*****",\n"US01003","227","12",\n"US01005","(X)","N",\n',
        [["GEO_ID", "B01003_001E", "B01003_001M"], ["US01001", 582, None], ["US01003", 227, 12],
         ["US01005", None, None]],
    ),
    "INSEE": (
        "CODGEO;MED20;TP6020\n01001;25 820;s\n2A004;21 660;17,5\n75056;nd;15,0\nChamp : France.;;\n",
        [["CODGEO", "MED20", "TP6020"], ["01001", 25820, None], ["2A004", 21660, 17.5], ["75056", None, 15]],
    ),
    "Destatis": (
        "Tabelle: 12411\n;;Einwohner;Gebiet\n;;Anzahl;qkm\n01;Kiel;2462;118,6\n02;Hamburg;18539;.\n"
        "__________\n© Statistisches Bundesamt\n",
        [["column 1", "column 2", "Einwohner", "Gebiet"], ["01", "Kiel", 2462, 118.6],
         ["02", "Hamburg", 18539, None]],
    ),
    "e-Stat": (
        "第1表 都道府県別の人口とその増減について,,\n"
        "都道府県,人口,増減率\n総数,6460,△ 0.5\n北海道,5224,△2.9\n東京都,***,3.9\n"
        "資料：総務省,,\n".encode("cp932"),
        [["都道府県", "人口", "増減率"], ["北海道", 5224, -2.9], ["東京都", None, 3.9]],
    ),
    "KOSIS": (
        "행정구역별,2020,2021\n행정구역별,총인구 (명),총인구 (명)\n"
        "전국,518,517\n서울특별시,95,-\n".encode("cp949"),
        [["행정구역별", "year", "총인구 (명)"], ["서울특별시", 2020, 95], ["서울특별시", 2021, None]],
    ),
    "Taiwan": (
        "縣市,人口\n總計,66\n臺北市,26\n新北市,40\n".encode("big5"),
        [["縣市", "人口"], ["臺北市", 26], ["新北市", 40]],
    ),
    "IBGE": (
        '"Tabela 6579"\n"Município";"Pessoas"\n"Município";"2021"\n"Belém";"1506"\n"Natal";"896"\n',
        [["Município", "year", "Pessoas"], ["Belém", 2021, 1506], ["Natal", 2021, 896]],
    ),
    "provisional years": (
        "city,2019r,2020 (p)\nA,1,2\nB,3,4\n",
        [["city", "2019r", "2020 (p)"], ["A", 1, 2], ["B", 3, 4]],
    ),
    "R write.csv": (
        '"","code","x","big"\n"1","NA",1e+05,TRUE\n"2",NA,NA,FALSE\n"3","FR",3,NA\n',
        [["code", "x", "big"], ["NA", 1e5, "True"], [None, None, "False"], ["FR", 3, None]],
    ),
    "R write.csv2": (
        '"";"city";"x"\n"1";"A";2,5e+05\n"2";"B";3,125\n',
        [["city", "x"], ["A", 2.5e5], ["B", 3.125]],
    ),
    "R write.table": (
        '"city" "x"\n"1" "New York" 1.5\n"2" "B" NA\n',
        [["city", "x"], ["New York", 1.5], ["B", None]],
    ),
    "Stata": (
        "city,x,y\nA,.,.25\nB,2.5,-.5\nC,.a,.b\n",
        [["city", "x", "y"], ["A", None, 0.25], ["B", 2.5, -0.5], ["C", None, None]],
    ),
    "SPSS": (
        "\ufeffcity;x;y\nA; ;,25\nB;2,5;#NULL!\n",
        [["city", "x", "y"], ["A", None, 0.25], ["B", 2.5, None]],
    ),
    "accounting format": (
        'city,x\nA," $ 1,200.00 "\nB, $ -   \nC," $ (1,234.00)"\n',
        [["city", "x"], ["A", 1200], ["B", None], ["C", -1234]],
    ),
}  # fmt: skip


@pytest.mark.parametrize(("content", "expected"), DOWNLOADS.values(), ids=DOWNLOADS)
def test_a_download_gives_the_clean_table(read, cells, content, expected):
    assert cells(read(content)) == expected


def test_a_eurostat_workbook_with_columns_of_flags(book, cells):
    table = book(
        [
            ["Dataset: ", "Population"],
            [],
            ["TIME", "TIME", "2019", None, "2020", None],
            ["GEO (Codes)", "GEO (Labels)"],
            ["AT1", "Wien", 1897, None, 1911, "p"],
            ["AT2", "Graz", 288, "be", ":", None],
            [],
            ["Special value"],
            [":", "not available"],
        ]
    )
    assert cells(table) == [
        ["GEO (Codes)", "GEO (Labels)", "2019", "2020"],
        ["AT1", "Wien", 1897, 1911], ["AT2", "Graz", 288, None],
    ]  # fmt: skip
    assert "Left out as flags of quality, with no name: column 4, column 6." in table.notes
