import numpy as np
import pandas as pd
import pytest

from urbanlab.core.errors import UserError
from urbanlab.tables.reading.values.numbers import parse_numbers

NUMBERS = {
    "1,234.5": 1234.5, "1.234,5": 1234.5, "1 234,5": 1234.5, "1\u202f234.5": 1234.5, "1'234.5": 1234.5,
    "12,34,567": 1234567, "1,234": 1234, "12,5": 12.5, ".5": 0.5, "5.": 5,
    "5.e3": 5000, "+5": 5, "1.5E-3": 0.0015,
    "12%": 0.12, "12 ％": 0.12, "12.13 m": 12.13, "12.13m": 12.13, "3 km²": 3,
    "3 m2": 3, "35 µg/m³": 35, "20°C": 20,
    "4 floors": 4, "12 sq. km": 12, "2019年": 2019, "$1,200": 1200, "-$5": -5,
    "$-5": -5, "5 €": 5, "￥8": 8, "USD 7": 7,
    "−3.5": -3.5, "–3": -3, "(3.5)": -3.5, "($1,000)": -1000, "3.5-": -3.5, "１２．５": 12.5, "1.1万": 11000,
    "3亿元": 3e8, "2.5 million": 2.5e6, "12k": 12000, "12 km": 12, "12.5*": 12.5, "12.5 (p)": 12.5, "'12": 12,
    " 7\xa0": 7, "-∞": -np.inf, "△ 2.9": -2.9, "▲5": -5, "$  (1,234.00)": -1234, "12①": 12, "12.5¹⁾": 12.5,
    "14 1)": 14, "33.9°S": -33.9, "70.1° W": -70.1, "48.9°N": 48.9, "300 K": 300,
    "340K": 340000, "12.3 p": 12.3,
}  # fmt: skip
NOT_NUMBERS = [
    "", "--", "abc", "10-20", "1.2.3", "1,23,4", "2020-01-15", "31.01.2024",
    "1/2", "12:30", "<5", "5+", "about 5",
    "12①3", "10²", "1½", "1st", "3A", "2级", "2019Q1", "(5", "--5", "-5-", "12 13",
    "0x1A", "1_000", "3;4", "1. Rice", "12万5",
]  # fmt: skip


@pytest.mark.parametrize(("text", "value"), NUMBERS.items())
def test_a_number_as_people_type_it(text, value):
    assert parse_numbers(pd.Series([text])).tolist() == [value]


@pytest.mark.parametrize("text", NOT_NUMBERS)
def test_what_only_looks_like_a_number(text):
    assert parse_numbers(pd.Series([text])).isna().all()


def test_parsing_keeps_the_index_and_takes_mixed_objects():
    parsed = parse_numbers(pd.Series(["12.13 m", None, 4.5], index=[7, 8, 9]))
    pd.testing.assert_series_equal(parsed, pd.Series([12.13, np.nan, 4.5], index=[7, 8, 9]))
    assert parse_numbers(pd.Series([], dtype=object)).empty


@pytest.mark.parametrize(
    "mark",
    [
        "--",
        "…",
        "N/A",
        "n/a",
        "NA",
        "-",
        "..",
        "#DIV/0!",
        "null",
        "None",
        "—",
        "x",
        "无",
        ":",
        ": c",
        "*****",
        "#####",
        "$ -",
        ".a",
        "#WERT!",
        "[low]",
        "s",
        "N",
    ],
)
def test_missing_marks_among_numbers(read, cells, mark):
    assert cells(read(f'city,gdp\nA,"1,234.5"\nB,{mark}\nC,7\n'))[1:] == [
        ["A", 1234.5],
        ["B", None],
        ["C", 7],
    ]


def test_a_stray_word_is_an_error_only_when_its_column_is_used(read):
    table = read("city,gdp,pop,kind\nA,1.5,1,port\nB,pending,2,inland\nC,3,3,port\n")
    assert table.indicators(["POP", "kind"]).to_dict("list") == {
        "pop": [1, 2, 3],
        "kind": ["port", "inland", "port"],
    }
    for use in (lambda: table.numbers("gdp"), lambda: table.indicators(["pop", "gdp"])):
        with pytest.raises(UserError, match=r"t\.csv, column 'gdp', row 3: 'pending' is not a number"):
            use()


@pytest.mark.parametrize(
    ("values", "problem"),
    [
        (["1.5", "secret", "secret", "secret", "2.5"], "row 3: 'secret'"),
        (["12 m", "14 m", "30 ft", "9 m"], "row 4: '30 ft' is not in the unit"),
        (["5%", "0.5", "7%"], "row 3: '0.5' could be a fraction or a percentage"),
        (["$5", "$6", "€7"], "row 4: '€7'"),
        (["5", "3亿元", "6"], "row 3: '3亿元' is far above"),
        (["1.2m", "340000", "250000"], "row 2: '1.2m' is far below"),
        (["1.2b", "340000000", "250000000"], "row 2: '1.2b' is far below"),
        (["12 eur", "53 usd", "14 eur"], "row 3: '53 usd' is not in the unit"),
        (["▲3.2", "-1.5", "▲2"], "row 2: '▲3.2' could be a rise"),
        (["1.2M", "340K", "2M"], "row 2: '1.2M' is far below"),
        (["62,660", "2,500-", "41,000"], "row 3: '2,500-' could be a negative number or an upper bound"),
        (["5.1 (0.2)", "7.2 (0.3)"], r"row 2: '5.1 \(0.2\)' is not a number"),
        (["<0.1", "<0.1", "<0.1", "0.4"], "row 2: '<0.1' is not a number"),
        (["1", "inf", "2"], "row 3: 'inf' is infinite"),
        (["1", "1e999", "2"], "row 3: 'inf' is infinite"),
        (["1,234.5", "1,23", "7"], "row 3: '1,23' is written unlike"),
        (["1.5", "2,5", "1,234"], "row 4: '1,234'.*decimal"),
    ],
)
def test_a_doubtful_column_never_becomes_categories(read, values, problem):
    table = read("city,x\n" + "".join(f'c{at},"{value}"\n' for at, value in enumerate(values)))
    with pytest.raises(UserError, match=problem):
        table.indicators(["x"])


def test_a_stray_word_deep_in_a_long_column(read):
    table = read("city,x\n" + "A,1.5\n" * 6000 + "B,oops\n" + "A,2\n" * 10)
    with pytest.raises(UserError, match="row 6002: 'oops'"):
        table.indicators(["x"])


@pytest.mark.parametrize(
    "values",
    [
        ["01001", "11001", "00000"],
        ["110101199003071234", "110101199003071235", "110101199003071236"],
        ["NA", "EU", "None"],
        ["1 low", "2 mid", "3 high"],
        ["1 low", "2 high", "1 low"],
        ["1级", "2级", "3级"],
        ["Nan", "Chiang Mai", "Phrae"],
        ["Nan", "Nan"],
        ["NAN", "SUV"],
        ["N", "s", "F"],
        ["+", "-", "+"],
        ["0-14", "15-64", "65+"],
    ],
)
def test_codes_and_categories_stay_as_typed(read, values):
    table = read("city,x,y\n" + "".join(f"c{at},{value},{at}\n" for at, value in enumerate(values)))
    assert table.indicators(["x"])["x"].tolist() == values


def test_columns_named_as_text_stay_as_typed(read):
    table = read("Code ,x\n1.10,1\n1e3,2\nN/A,3\n", text=["code", "absent"])
    assert table.labels("code").tolist() == ["1.10", "1e3", "N/A"]


def test_codes_guarded_for_excel(read):
    assert read('code,x\n="01001",1\n\'01002,2\n').labels("code").tolist() == ["01001", "01002"]


def test_units_are_noted_and_their_plurals_are_one_unit(read):
    table = read("id,h,n\na,12.13 m,1 floor\nb,,2 floors\nc,9,3 floors\n")
    assert table.numbers("h").fillna(-1).tolist() == [12.13, -1, 9]
    assert table.numbers("n").tolist() == [1, 2, 3]
    assert "Read without the unit 'm': h." in table.notes


@pytest.mark.parametrize(
    ("content", "options", "values"),
    [
        ("c;x;y\nA;1.234;0,5\nB;2.500;1,5\n", {}, [1234, 2500]),
        ("c;x;y\nA;1.234;0.5\nB;2.500;1.5\n", {}, [1.234, 2.5]),
        ("c;x;y\nA;1,234;0,5\nB;2,500;1,5\n", {}, [1.234, 2.5]),
        ("c;x;y\nA;1,234;0.5\nB;2,500;1.5\n", {}, [1234, 2500]),
        ("c;x\nA;1.000\nB;2.000\n", {"decimal": ","}, [1000, 2000]),
        ("c;x\nA;1,234\nB;2,500\n", {"decimal": "comma"}, [1.234, 2.5]),
        ("c;x\nA;1,234\nB;2,500\n", {"decimal": "point"}, [1234, 2500]),
        ('c,x\nA,"1,234"\nB,12\n', {}, [1234, 12]),
        ('c,x\nA,"1,234"\nB,"1,5"\n', {}, [1.234, 1.5]),
        ('c,x,years\nA,1.234,"3,4"\nB,2.500,"1,2"\nC,0.5,"1,2"\n', {}, [1.234, 2.5, 0.5]),
    ],
)
def test_the_decimal_mark_comes_from_the_column_then_the_file(read, content, options, values):
    assert read(content, **options).numbers("x").tolist() == values


@pytest.mark.parametrize("value", ["1.234", "1,234"])
def test_an_undecidable_decimal_mark_names_the_option(read, value):
    with pytest.raises(UserError, match=f"row 2: '{value}'.*decimal=comma"):
        read(f"c;x\nA;{value}\nB;17\n").numbers("x")


def test_true_and_false_have_one_spelling(read):
    table = read("c,coastal\nA,TRUE\nB,false\nC,\n")
    assert table.labels("coastal").tolist()[:2] == ["True", "False"]
    assert table.numbers("coastal").tolist()[:2] == [1, 0]


@pytest.mark.parametrize(
    "dates",
    [("31/01/2024", "02/03/2024"), ("1/31/2024", "3/2/2024"), ("31.01.2024",
     "02.03.2024"), ("31 Jan 2024", "2 Mar 2024"),
     ("2024/01/31", "2024/3/2"), ("2024年1月31日", "2024年3月2日")],
)  # fmt: skip
def test_dates_have_one_spelling(read, dates):
    assert read("day,x\n{},1\n{},2\n".format(*dates)).labels("day").tolist() == ["2024-01-31", "2024-03-02"]


def test_dates_that_read_both_ways_are_not_guessed(read):
    table = read("day,x\n01/02/2024,1\n03/04/2024,2\n")
    assert table.labels("day").tolist() == ["01/02/2024", "03/04/2024"]
    assert "day or the month" in table.notes[0]


def test_an_assumed_thousands_separator_is_noted(read):
    assert read('c,x,y\nA,"1,234",5\n').notes == ("Read so that 1,234 is 1234 (see the option decimal): x.",)


def test_multipliers_beside_bare_numbers(read):
    table = read("c,x\nA,1.2万\nB,9500\n")
    assert table.numbers("x").tolist() == [12000, 9500]
    assert "Multiplied" in table.notes[0]


def test_one_padded_count_does_not_make_a_column_of_codes(read):
    counts = [7, *(3**n for n in range(12))]
    assert read("x\n0" + "\n".join(map(str, counts))).frame["x"].tolist() == counts


def test_a_long_table_is_the_same_on_one_thread_or_several(read, monkeypatch):
    values = np.random.default_rng(0).normal(size=(25_000, 10)).round(4)
    content = pd.DataFrame(values).add_prefix("x").to_csv(index=False, sep=";", decimal=",")
    for threads in (1, 2):
        monkeypatch.setattr("pyarrow.cpu_count", lambda threads=threads: threads)
        np.testing.assert_array_equal(read(content).frame, values)


def test_points_that_may_separate_thousands_between_tabs(read):
    counts = "c\tx\nA\t1.234\nB\t12.345\nC\t987\n"
    with pytest.raises(UserError, match=r"row 2: '1\.234'.*decimal=comma"):
        read(counts).numbers("x")
    assert read(counts, decimal="comma").numbers("x").tolist() == [1234, 12345, 987]
    assert read("c\tx\nA\t1.234\nB\t12.345\n").numbers("x").tolist() == [1.234, 12.345]


@pytest.mark.parametrize(("mark", "gap"), [(",", ""), (",", ".."), (".", "NA"), (".", ":")])
def test_long_columns_with_gaps(read, mark, gap):
    frame = pd.DataFrame(np.random.default_rng(0).lognormal(3, 2, (3000, 2)).round(3), columns=["x", "y"])
    frame.loc[::7, "x"] = frame.loc[1501, "y"] = np.nan
    table = read(frame.to_csv(index=False, sep=";", decimal=mark, na_rep=gap))
    np.testing.assert_array_equal(table.frame, frame)


@pytest.mark.parametrize(("cell", "value"), [("12.00-", -12), ("100-", -100)])
def test_a_trailing_minus_is_no_bound_if_other_values_are_smaller(read, cell, value):
    assert read(f"city,x\nA,{cell}\nB,53\nC,11\n").numbers("x").tolist() == [value, 53, 11]


@pytest.mark.parametrize("values", [["5.2%", "12 %"], [0.052, 0.12], [0.052, "12%"], ["5.2%", 12]])
def test_a_percentage_is_one_number_however_it_is_stored(book, values):
    table = book([["city", "x"], ["A", values[0]], ["B", values[1]]])
    assert table.numbers("x").tolist() == pytest.approx([0.052, 0.12], rel=1e-15)
    assert table.percentages == ({"x"} if "%" in str(values) else set())


def test_padded_amounts_are_numbers_and_guarded_codes_are_text(read):
    table = read("code,x\n'01,0050\n'0A,47\n'10,63\n")
    assert table.frame.to_dict("list") == {"code": ["01", "0A", "10"], "x": [50, 47, 63]}


@pytest.mark.parametrize(
    "periods", [["2019.9", "2019.10", "2019.11"], ["11.2019", "1.2020", "2.2020"], ["99", "00", "01"]]
)
def test_periods_that_a_float_would_change_stay_as_typed(read, periods):
    table = read("city,when,x\n" + "".join(f"A,{period},{n}.5\n" for n, period in enumerate(periods)))
    assert table.labels("when").tolist() == periods


def test_a_number_that_a_workbook_stores_is_not_read_again(book):
    assert book([["c", "x"], ["A", 1.234], ["B", "2,5"]], decimal="comma").numbers("x").tolist() == [
        1.234,
        2.5,
    ]
