"""Radial scores, the Malmquist index, and the command."""

import numpy as np
import pandas as pd
import pytest

import urbanlab
from urbanlab.studies.efficiency import wording
from urbanlab.studies.efficiency.productivity import RATIOS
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


def measured(frame=COELLI, orientation="output", returns="constant", inputs="x", **options):
    options |= {"id": "firm", "time": "year", "orientation": orientation, "returns": returns}
    return urbanlab.efficiency(frame, inputs, "y", **options)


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
    assert "infeasible (1): E (2 to 3)" in " ".join(result.notes)


def test_places_are_matched_by_id_and_unusable_rows_are_listed(caplog):
    frame = COELLI.astype({"x": float})
    frame.loc[0, "x"], frame.loc[13, "y"] = np.nan, 0
    result = measured(frame.sample(frac=1, random_state=0))
    warnings = [record.message for record in caplog.records if record.levelname == "WARNING"]
    for said in (" ".join(warnings), " ".join(result.notes)):
        assert "missing input or output: A (1)" in said
        assert "all 0: D (3)" in said
    first = result.malmquist.query("to == 2").set_index("id")["malmquist"]
    assert first.to_dict() == pytest.approx({"B": 1.5, "C": 4 / 3, "D": 0.75, "E": 1.2})


# The leader, C, lacks its second year, and nobody's figures ever change.
STILL = pd.DataFrame(
    [
        (firm, year, k, 5 - k, y)
        for year in (2000, 2001, 2002)
        for firm, k, y in zip("ABC", (1, 4, 2), (1, 1, 3), strict=True)
    ],
    columns=["firm", "year", "k", "l", "y"],
).drop(index=5)


@pytest.mark.parametrize("frontier", ["period", "global"])
def test_a_leader_that_misses_a_year_is_technical_change_unless_like_for_like(frontier):
    result = measured(STILL, inputs=["k", "l"], frontier=frontier, same_places=True)
    assert result.malmquist["id"].tolist() == list("ABAB")
    assert result.malmquist[RATIOS].to_numpy() == pytest.approx(1)
    usual = measured(STILL, inputs=["k", "l"], frontier=frontier)
    scores = measured(STILL, inputs=["k", "l"]).scores.query("id == 'A'")["efficiency"].to_numpy()
    assert usual.malmquist["efficiency_change"][::2].tolist() == pytest.approx(scores[1:] / scores[:-1])
    assert usual.malmquist["technical_change"].min() < 0.7
    pd.testing.assert_frame_equal(usual.like_for_like, result.by_period)
    assert "Like for like" in wording.growth(usual)[-1]
    assert wording.growth(usual)[-1] in usual.notes


def test_a_follower_that_misses_a_year_stays_out_of_the_headline():
    assert measured().like_for_like is None
    assert len(wording.growth(measured(COELLI.drop(index=6)))) == 1


@pytest.mark.parametrize("frontier", ["period", "global"])
def test_paths_and_yearly_rates_hold_across_gaps_and_uneven_years(frontier):
    frame = pd.concat([STILL, STILL[:3].assign(year=2010), STILL[:1].assign(firm="D", year=2010)])
    frame["y"] = frame["y"] * 1.05 ** (frame["year"] - 2000)
    result = measured(frame, inputs=["k", "l"], frontier=frontier, same_places=True)
    paths = result.paths
    assert paths["malmquist"].to_numpy() == pytest.approx(1.05 ** (paths["time"] - paths["since"]).to_numpy())
    assert paths.groupby("id")["since"].first().tolist() == [2000, 2000, 2000, 2010]
    assert [*result.by_period["yearly"], *result.by_place["yearly"]] == pytest.approx([1.05] * 6)


def test_a_period_without_values_and_a_misprint_on_the_frontier_are_named():
    assert not any("Check" in note or "usable" in note for note in measured().notes)
    result = measured(COELLI.assign(y=COELLI["y"].mask(COELLI["year"] == 2).mask(COELLI.index == 1, 20)))
    assert result.by_period[["from", "to"]].to_numpy().tolist() == [[1, 3]]
    assert "passes over: 2." in " ".join(result.notes)
    assert "rise by over a half: B (1)." in " ".join(result.notes)


def test_a_total_and_a_code_stay_off_the_frontier_and_years_pass_the_century():
    rng = np.random.default_rng(0)
    first = pd.DataFrame({"firm": [f"Town {n}" for n in range(20)], "x": rng.uniform(50, 150, 20).round(1)})
    first = first.assign(y=(first["x"] * rng.uniform(0.6, 1, 20)).round(1))
    years = [
        first.assign(year=year, y=first["y"] * 1.05**n) for n, year in enumerate(["98", "99", "00", "01"])
    ]
    totals = [
        pd.DataFrame([{"firm": "Ruritania", "year": rows["year"][0], **rows[["x", "y"]].sum()}])
        for rows in years
    ]
    assert "Ruritania" not in set(measured(pd.concat([*years, *totals])).scores["id"])
    years[1].loc[3, "y"] = 9999
    result = measured(pd.concat(years))
    assert len(result.scores) == 79
    assert result.by_period["to"].tolist() == [1999, 2000, 2001]
    assert result.malmquist["malmquist"].to_numpy() == pytest.approx(1.05)


def test_a_path_ends_at_an_infeasible_index():
    result = measured(COELLI.assign(y=COELLI["y"].mask(COELLI.index == 9, 9)), "input", "variable")
    assert result.paths.query("id == 'E'")["malmquist"].isna().tolist() == [False, True, True]


def test_the_example_says_that_it_is_simulated(cli, tmp_path):
    said = cli("efficiency", "output_dir=out").output
    assert "a year on average" in said
    assert "constant prices" in said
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
        (COELLI, ["undesirable=[y]"], "y is named twice: in outputs and in undesirable"),
        (COELLI.assign(b=1), ["undesirable=[b]", "method=radial"], "no place for undesirable outputs"),
        (COELLI, ["method=sbm", "bootstrap=200"], "intervals for radial scores"),
        (COELLI, ["method=directional", "orientation=input"], "moves the outputs"),
        (COELLI, ["outputs=[]"], "Name the outputs"),
        (COELLI, ["returns=varible"], "'variable'"),
        (COELLI, ["table=null"], "needs table="),
    ],
)
def test_a_mistake_is_named(cli, tmp_path, frame, words, message):
    frame.to_csv(tmp_path / "t.csv", index=False)
    assert message in cli(*OWN, *words, fails=True).output
