"""Bands, the three rules that grade by them, and the stability test."""

import numpy as np
import pandas as pd
import pytest

import urbanlab
from urbanlab.config import node
from urbanlab.methods.ranking.bands import Bands
from urbanlab.studies.grade.options import GradeOptions
from urbanlab.studies.grade.standards import RULES, Grader, stability_test
from urbanlab.studies.grade.study import grade
from urbanlab.tables.examples.eco_cities import WATER_STANDARDS
from urbanlab.tables.indicators.system import read_system
from urbanlab.tables.reading.table import Table

WATER = Bands.of(read_system({"indicators": WATER_STANDARDS}))
EQUAL = np.ones(len(WATER_STANDARDS))


def bands(limits, direction="cost"):
    return Bands.of(read_system({"indicators": {"x": {"direction": direction, "standards": limits}}}))


def options(**changes):
    return GradeOptions.of(node("", "grade") | {"screening": False, "rank_draws": 5} | changes)


@pytest.mark.parametrize(
    ("limits", "direction", "edges"),
    [
        ([35, 75, 115, 150, 250], "cost", [0, 35, 75, 115, 150, 250, 350]),
        ([7.5, 6, 5], "benefit", [9, 7.5, 6, 5, 4]),
        ([15, 15, 20], "cost", [10, 15, 15, 20, 25]),
        ([4, 0], "benefit", [8, 4, 0, -4]),
        ([3], "benefit", [6, 3, 0]),
    ],
)
def test_the_open_bands_have_the_stated_width(limits, direction, edges):
    assert bands(limits, direction).edges.tolist() == [edges]


@pytest.mark.parametrize(
    ("limits", "direction", "values", "expected"),
    [
        ([35, 75], "cost", [-1, 35, 35.01, 75, 75.01, 1e300], [0, 0, 1, 1, 2, 2]),
        ([7.5, 6], "benefit", [99, 7.5, 7.49, 6, 5.99, 0], [0, 0, 1, 1, 2, 2]),
        ([15, 15, 20], "cost", [15, 15.01, 20, 20.01], [0, 2, 2, 3]),
    ],
)
def test_a_limit_is_met_and_beyond_the_last_is_the_worst_grade(limits, direction, values, expected):
    one, values = bands(limits, direction), np.array(values, dtype=float)[:, None]
    assert one.worst_grade(values).tolist() == expected
    assert one.set_pair_grade(values, np.ones(1), 0.5).tolist() == expected


@pytest.mark.parametrize(("confidence", "expected"), [(0.5, 0), (0.6, 0), (0.61, 1), (0.8, 1), (0.81, 2)])
def test_memberships_add_up_to_the_confidence(confidence, expected):
    # Memberships are (0.75, 0.25, 0) with weight 0.8, and (0, 0, 1) with weight 0.2.
    two = Bands(np.array([[0.0, 10, 20, 30]] * 2), [0, 1])
    assert two.set_pair_grade(np.array([[7.5, 26]]), np.array([0.8, 0.2]), confidence) == [expected]


def test_draws_fill_their_bands_and_skip_a_grade_that_nothing_can_have():
    one = bands([10, 10, 20])
    values, grades = one.sample(3000, np.random.default_rng(0))
    assert (one.worst_grade(values) == grades).all()
    spans = pd.Series(values[:, 0]).groupby(grades).agg(["min", "max"]).round(0)
    assert spans.T.to_dict("list") == {0: [0, 10], 2: [10, 20], 3: [20, 30]}


@pytest.mark.parametrize("seed", range(3))
def test_the_pnn_changes_grade_at_the_limits_whatever_its_patterns(seed):
    grader = Grader(bands([35, 75, 115]), options(), np.random.default_rng(seed))
    values = np.array([34.9, 35.1, 74.9, 75.1, 114.9, 115.1])[:, None]
    assert grader.probabilities(values).argmax(axis=1).tolist() == [0, 1, 1, 2, 2, 3]


def rivers(rows, factor=1.0):
    frame = pd.DataFrame(rows, columns=list(WATER_STANDARDS)).assign(id=range(len(rows)), size=1)
    frame["ammonia_nitrogen"] *= factor
    limits = [limit * factor for limit in WATER_STANDARDS["ammonia_nitrogen"]["standards"]]
    system = {name: entry | {"weight": 1} for name, entry in WATER_STANDARDS.items()}
    system["ammonia_nitrogen"]["standards"] = limits
    system = read_system({"id": "id", "indicators": {"size": {"weight": 1}, **system}})
    return grade(Table.of(frame), system, options())


RIVERS = [
    [5.5, 5, 17, 0.7, 0.15],
    [0.1, 1e9, 1e9, 1e9, 1e9],
    [8.5, 1, 11, 0.05, 9],
    [np.nan, 12, np.nan, 1.8, np.nan],
    [np.nan] * 5,
]


def test_the_three_rules_and_their_disagreement():
    result = rivers(RIVERS)
    table = result.standards
    assert table[list(RULES)].to_numpy().tolist() == [[3, 3, 3], [6, 6, 6], [2, 1, 6], [5, 5, 5]]
    assert table["disagree"].tolist() == [False, False, True, False]
    assert table["worst_indicator"][2] == "total_phosphorus"
    assert table.filter(regex=r"p_\d").sum(axis=1).tolist() == pytest.approx([1] * 4, abs=1e-5)
    assert result.notes[-1].endswith("no value that they cover: 4.")


def test_units_change_no_grade_by_standards():
    pd.testing.assert_frame_equal(rivers(RIVERS, 1e6).standards, rivers(RIVERS).standards, atol=1e-4)


@pytest.mark.parametrize(
    ("cells", "limits"),
    [
        *((["57%", "29%", "28.9%", "80%"], limits) for limits in ([57, 29], [0.57, 0.29], ["57%", "29%"])),
        (["0.57%", "0.29%", "0.289%", "0.8%"], [0.57, 0.29]),
        (["5.7%", "2.9%", "2.89%", "400%"], ["5.7%", "2.9%"]),
        *((cells, ["57%", "29%"]) for cells in ([57, 29, 28.9, 80], [0.57, 0.29, 0.289, 0.8])),
    ],
)
def test_percentages_and_their_limits_are_written_either_way(cells, limits):
    table = pd.DataFrame({"id": list("abcd"), "green": cells})
    result = urbanlab.grade(table, {"indicators": {"green": {"standards": limits}}}, screening=False)
    assert result.standards["worst_grade"].tolist() == [1, 2, 3, 1]


def test_the_stability_test_tells_the_default_pnn_from_the_published_one():
    small = {"stability_sets": 3, "stability_draws": 3000}
    default = stability_test(WATER, EQUAL, options(**small))
    published = stability_test(WATER, EQUAL, options(**small, pnn_sigma=0.1, pnn_unit_length=True))
    assert default.sets["errors"].tolist() == [0, 0, 0]
    assert published.sets["errors"].min() > 100
    assert published.sets["errors"].nunique() > 1
    near = default.mixed.iloc[0]
    assert 1 > near["pnn_with_set_pair"] > near["pnn_with_worst"] > 0


def test_predict_judges_units_by_the_standards_and_not_by_positions(cli, tmp_path):
    (tmp_path / "s.yaml").write_text("indicators:\n  pm25: {direction: cost, standards: [35, 75, 115]}\n")
    cli("train", "model=pnn", "data=standards", "data.indicators=s.yaml", "output_dir=run")
    for unit, warned in ((1, False), (0.001, True), (1000, True)):
        pd.DataFrame({"pm25": np.array([12, 50, 140]) * unit}).to_csv("new.csv", index=False)
        assert ("check the units" in cli("predict", "run=run", "input=new.csv").output) == warned
