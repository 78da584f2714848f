import numpy as np
import pandas as pd
import pytest

from urbanlab.tables.missing import codes_beyond
from urbanlab.tables.reading.table import ReadOptions, Table

RNG = np.random.default_rng(0)
INCOMES = RNG.uniform(7_000, 60_000, 30).round()
RATES = RNG.normal(2, 3, 30).round(1)
ANSWERS = RNG.integers(1, 6, 30)


def read(values, text=(), **options):
    frame = pd.DataFrame({"city": [f"C{n}" for n in range(len(values))], "x": values})
    return Table.of(frame, text=text, options=ReadOptions(**options))


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (INCOMES, [999999]),
        (INCOMES, [99999, 99999]),
        (INCOMES, [-666666666]),
        (INCOMES, [-1]),
        (INCOMES, [-999, -888, 9999999]),
        (INCOMES, [999, 999, 999]),
        (RATES + 30, [99, 99, 99]),
        (RATES, [-99]),
        (RATES, [999.9]),
        (RATES, [9998, 9999]),
        (ANSWERS, [99]),
        (ANSWERS, [-9, -9]),
        (np.arange(2000, 2020), [9999]),
    ],
)
def test_a_code_far_from_its_column_is_missing_and_named(values, codes):
    table = read([*values, *codes])
    np.testing.assert_array_equal(table.numbers("x"), [*values, *[np.nan] * len(codes)])
    assert f"x ({min(codes)}" in table.notes[-1]
    assert read([*values, *codes], missing=[]).numbers("x").notna().all()


@pytest.mark.parametrize(
    ("values", "value"),
    [(INCOMES, 9999), (INCOMES, 99999), (INCOMES, 5_123_456), (RATES, -9), (RATES, -1), (RATES + 70, 99),
     ([1, 1, 1, 1, -1], -1), ([0, 1, 2, 3, -1], -1), (RATES * 300, -999), ([5, 12], 9999)],
)  # fmt: skip
def test_a_value_among_its_like_stays(values, value):
    assert read([*values, value]).numbers("x").notna().all()


def test_codes_can_be_named():
    table = read(["3", "0", "withheld", "5", "4", "9999"], missing=[0, "withheld"])
    assert table.numbers("x").isna().tolist() == [False, True, True, False, False, True]
    assert read([3, 0, 5], missing="0").numbers("x").isna().sum() == 1


def test_an_id_is_never_a_code():
    assert read([*range(20), 9999], text=["x"]).labels("x").iloc[-1] == "9999"


def test_new_values_against_a_known_range():
    assert codes_beyond(np.array([-999, 9999, 5000, 99]), 0, 120).tolist() == [True, True, False, False]
    assert not codes_beyond(np.array([9999.0]), 2000, 60_000).any()
