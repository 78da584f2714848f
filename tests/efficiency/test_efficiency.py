"""DEA and the Malmquist index."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

from urbanlab.methods.frontier.dea import Frontier
from urbanlab.studies.efficiency.study import RATIOS, efficiency
from urbanlab.tables.indicators.production import Production
from urbanlab.tables.reading.table import Table
from urbanlab.tables.writing import read_csv

# The Malmquist example of Coelli's guide to DEAP 2.1. The expected values are that program's output.
COELLI = pd.DataFrame(
    {
        "firm": list("ABCDE") * 3,
        "year": np.repeat([1, 2, 3], 5),
        "y": [1, 2, 3, 4, 5] + [1, 3, 4, 3, 5] * 2,
        "x": [2, 4, 3, 5, 6] + [2, 4, 3, 5, 5] * 2,
    }
)


def measured(frame=COELLI, orientation="output", returns="constant", inputs="x"):
    columns = Production(inputs, "y", id="firm", time="year")
    return efficiency(Table.of(frame), columns, orientation=orientation, returns=returns)


def printed(values):
    return pytest.approx(np.array(values), abs=5.1e-4)


def test_scores_are_those_of_the_textbook():
    scores = measured().scores[:10]
    assert scores["constant_returns"].to_numpy() == printed(
        [0.5, 0.5, 1, 0.8, 0.833, 0.375, 0.563, 1, 0.45, 0.75]
    )
    assert scores["variable_returns"].to_numpy() == printed([1, 0.545, 1, 0.923, 1, 1, 0.667, 1, 0.6, 1])


def test_the_malmquist_index_is_that_of_the_textbook():
    result = measured()
    expected = [
        [1.000, 0.750, 1.333, 1.000, 0.750],
        [1.500, 1.125, 1.333, 1.222, 0.920],
        [1.333, 1.000, 1.333, 1.000, 1.000],
        [0.750, 0.562, 1.333, 0.650, 0.865],
        [1.200, 0.900, 1.333, 1.000, 0.900],
    ]
    assert result.malmquist[RATIOS].to_numpy() == printed(expected + [[1] * 5] * 5)
    assert result.by_period[RATIOS].to_numpy() == printed([[1.125, 0.844, 1.333, 0.955, 0.883], [1] * 5])
    assert result.by_place["malmquist"].to_numpy() == pytest.approx(np.sqrt([1, 1.5, 4 / 3, 0.75, 1.2]))


def test_input_orientation_returns_to_scale_and_peers_worked_by_hand():
    scores = measured(COELLI[:5], "input", "variable").scores
    assert scores["variable_returns"].tolist() == pytest.approx([1, 2.5 / 4, 1, 4.5 / 5, 1])
    assert scores["returns_to_scale"].tolist() == ["increasing"] * 2 + ["constant"] + ["decreasing"] * 2
    assert scores["rank"].tolist() == [1, 5, 1, 4, 1]
    assert set(scores["peers"][1].split("; ")) == {"A (0.5)", "C (0.5)"}


@pytest.mark.parametrize("variable", [False, True])
@pytest.mark.parametrize("orientation", ["input", "output"])
def test_batched_programs_on_any_units_equal_the_multiplier_form(variable, orientation):
    rng = np.random.default_rng(0)
    x, y = rng.lognormal(0, 0.5, (2, 90, 3)) * rng.lognormal(0, 1.5, (90, 1))
    x[::7, 0], y[::5, 1] = 0, 0
    amounts = x * [1e9, 1, 1e-6], y * [1, 1e12, 1]
    found = Frontier(*amounts, variable=variable, orientation=orientation).measure(*amounts).scores
    for place in range(0, 90, 4):
        cost, revenue, free = np.r_[x[place], 0, 0, 0, 0], np.r_[0, 0, 0, y[place], 0], np.eye(7)[6]
        aim, fixed = (-revenue - free, cost) if orientation == "input" else (cost - free, revenue)
        bounds = [(0, None)] * 6 + [(None, None) if variable else (0, 0)]
        best = linprog(aim, np.c_[-x, y, np.ones(90)], np.zeros(90), [fixed], [1], bounds).fun
        assert found[place] == pytest.approx(-best if orientation == "input" else 1 / best, abs=1e-6)


def test_technical_change_is_the_geometric_mean_of_two_shifts():
    # Only the second input's frontier moves: A sees a shift of 2 at its first mix and of 1 at its second.
    rows = [("A", 1, 8, 4), ("B", 1, 1, 2), ("A", 2, 2, 8), ("B", 2, 1, 1)]
    frame = pd.DataFrame(rows, columns=["firm", "year", "k", "l"]).assign(y=1)
    change = measured(frame, inputs=["k", "l"]).malmquist.iloc[0]
    assert (change["efficiency_change"], change["technical_change"]) == pytest.approx((1, 2**0.5))


def test_an_infeasible_program_is_reported_for_its_place_alone():
    result = measured(COELLI.assign(y=COELLI["y"].mask(COELLI.index == 14, 9)), "input", "variable")
    failed = result.malmquist[result.malmquist["infeasible"]]
    assert failed[["id", "from"]].to_numpy().tolist() == [["E", 2]]
    assert result.malmquist["malmquist"].isna().sum() == 1
    assert "infeasible (1): E (2 to 3)" in result.notes[-1]


def test_places_are_matched_by_id_and_unusable_rows_are_listed():
    frame = COELLI.astype({"x": float})
    frame.loc[0, "x"], frame.loc[13, "y"] = np.nan, 0
    result = measured(frame.sample(frac=1, random_state=0))
    assert "missing input or output: A (1)" in result.notes[1]
    assert "all 0: D (3)" in result.notes[2]
    first = result.malmquist.query("to == 2").set_index("id")["malmquist"]
    assert first.to_dict() == pytest.approx({"B": 1.5, "C": 4 / 3, "D": 0.75, "E": 1.2})


def test_the_example_says_that_it_is_simulated(cli, tmp_path):
    cli("efficiency", "output_dir=out")
    out = tmp_path / "out"
    changes = read_csv(out / "malmquist.csv")
    assert changes["malmquist"].to_numpy() == pytest.approx(changes[RATIOS[2:]].prod(axis=1).to_numpy())
    for path in [*out.glob("*.csv"), *out.glob("*.svg"), *out.glob("latex/*.tex"), out / "report.html"]:
        assert "simulated" in path.read_text(encoding="utf-8"), path.name


OWN = ("efficiency", "table=t.csv", "id=firm", "time=year", "inputs=[x]", "outputs=[y]", "output_dir=out")


def test_years_that_share_no_place_still_get_scores(cli, tmp_path):
    COELLI.assign(firm=[f"{n:03}" for n in range(15)]).to_csv(tmp_path / "t.csv", index=False)
    assert "Not in every year" in cli(*OWN).output
    assert read_csv(tmp_path / "out/efficiency.csv")["id"][1] == "001"


@pytest.mark.parametrize(
    ("frame", "words", "message"),
    [
        (COELLI.replace({"x": {6: -6}}), [], "column 'x', row 6: -6 is negative"),
        (COELLI[:11], [], "at least two, not 1 in 3"),
        (COELLI.assign(y=0), [], "outputs that are all 0"),
        (COELLI, ["time=null"], "'A' is repeated"),
        (COELLI, ["outputs=[x]"], "x is named twice"),
        (COELLI, ["outputs=null"], "Name the outputs"),
        (COELLI, ["returns=varible"], "'variable'"),
        (COELLI, ["table=null"], "needs table="),
    ],
)
def test_a_mistake_is_named(cli, tmp_path, frame, words, message):
    frame.to_csv(tmp_path / "t.csv", index=False)
    assert message in cli(*OWN, *words, fails=True).output
