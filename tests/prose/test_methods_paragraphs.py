"""A paragraph says what its run did and nothing else, so each case has words that must not be there too."""

import re
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import urbanlab
from urbanlab.config.nodes import node
from urbanlab.reports.methods import Methods, cite, works
from urbanlab.reports.model_methods import model_sentence
from urbanlab.studies.efficiency.methods import efficiency_methods
from urbanlab.studies.grade.report.methods import grade_methods
from urbanlab.studies.typology.methods import typology_methods
from urbanlab.tables.examples.eco_cities import PRODUCTION, eco_cities

SYSTEM = {"id": "town", "indicators": ["people", "wage"]}


def check(paragraph, said, unsaid):
    assert [words for words in said if words not in paragraph] == [], paragraph
    assert [words for words in [*unsaid, "None", "nan", " ,", ".."] if words in paragraph] == [], paragraph


def saved(folder):
    return Methods.read(Path(folder)).paragraph


def test_the_references_are_those_that_are_cited(tmp_path):
    Methods.of([f"One {cite('tone2001', 'fare1994')}.", None, "", "Two."]).save(tmp_path)
    assert (tmp_path / "methods.txt").read_text("utf-8").splitlines() == [
        "One (Tone, 2001; Färe et al., 1994). Two.",
        "",
        "References",
        "Färe, R., Grosskopf, S., Norris, M. and Zhang, Z. (1994). Productivity growth, technical progress, "
        "and efficiency change in industrialized countries. American Economic Review, 84, 66–83.",
        "Tone, K. (2001). A slacks-based measure of efficiency in data envelopment analysis. "
        "European Journal of Operational Research, 130, 498–509.",
    ]
    bibliography = (tmp_path / "references.bib").read_text("ascii")
    assert re.findall(r"@\w+\{(\w+),", bibliography) == ["fare1994", "tone2001"]
    assert "pages = {498--509}" in bibliography


def test_each_work_is_told_from_every_other_and_is_plain_bibtex(tmp_path):
    assert all(list(Methods(cite(key)).cited) == [key] for key in works())
    Methods(cite(*works())).save(tmp_path)
    assert (tmp_path / "references.bib").read_text("utf-8").isascii()


@pytest.mark.parametrize(
    "name", [path.stem for path in (Path(__file__).parents[2] / "conf/model").glob("*.yaml")]
)
def test_every_model_of_ours_is_described(name):
    sentence = model_sentence(node("model", name), {"classes": ["a", "b", "c"], "ordered": False})
    assert ("supplied by the user" in sentence) == (name in ("custom", "sklearn"))
    assert "cumulative-link" not in sentence


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        (
            {},
            [
                "80 places on 2 indicators",
                "weights were equal",
                "weighted mean",
                "quintiles",
                "tail",
                "seed 0",
            ],
            [
                "TOPSIS",
                "filled",
                "left out",
                "periods",
                "Moran",
                "Theil",
                "screened",
                "standards",
                "Coupling",
            ],
        ),
        (
            {"method": "topsis", "weighting": "critic", "outliers": "keep", "cuts": [0.6, 0.4], "seed": 7},
            ["Hwang and Yoon, 1981", "Diakoulaki", "3 grades at 0.6 and 0.4", "seed 7"],
            ["tail", "quintiles", "equal", "weighted mean"],
        ),
        (
            {"rank_doubt": "weights", "rank_draws": 50, "drop_chance": 0, "weighting": "entropy"},
            ["50 Monte Carlo draws", "entropy"],
            ["combinations", "dropped"],
        ),
    ],
)
def test_grade(options, said, unsaid, towns):
    result = urbanlab.grade(towns[:80], SYSTEM, screening=False, **options)
    check(Methods.of(grade_methods(result)).paragraph, said, unsaid)


def test_grade_counts_what_it_filled_and_left_out(towns):
    towns.loc[0, "wage"] = towns.loc[towns["town"] == "Town 1", ["wage", "people"]] = np.nan
    indicators = {"people": {"weight": 0.6}, "wage": {"direction": "cost"}}
    result = urbanlab.grade(towns, {"id": "town", "time": "year", "indicators": indicators}, screening=False)
    said = ["79 places in 3 periods (2018 to 2020)", "left out 3 observations", "1 reversed", "Gini"]
    said += ["1 missing value from the place's own series", "weights of 1 indicator were set in advance"]
    check(Methods.of(grade_methods(result)).paragraph, said, ["median", "between regions"])


@pytest.mark.parametrize(
    ("options", "cited", "said"),
    [
        ({}, {"charnes1978", "fare1994"}, ["input-oriented", "each period's own"]),
        ({"returns": "variable", "frontier": "global"}, {"banker1984", "pastor2005"}, ["one frontier"]),
        ({"bootstrap": 100, "seed": 3}, {"charnes1978", "fare1994", "simar1998"}, ["100 draws", "seed 3"]),
        ({"method": "super_sbm"}, {"tone2001", "tone2002", "fare1994"}, ["non-oriented super-efficiency"]),
        (
            {"undesirable": ["unemployment"]},
            {"tone2001", "tone2003", "fare1994"},
            ["unemployment as undesirable output"],
        ),
        ({"undesirable": ["unemployment"], "method": "directional"}, {"chung1997"}, ["Malmquist–Luenberger"]),
        (
            {
                "undesirable": ["unemployment"],
                "method": "directional",
                "frontier": "global",
                "same_places": True,
            },
            {"chung1997", "oh2010"},
            ["in both periods"],
        ),
    ],
)
def test_efficiency(options, cited, said):
    methods = Methods.of(efficiency_methods(urbanlab.efficiency(eco_cities().frame, **PRODUCTION, **options)))
    assert set(methods.cited) == cited | {"theil1967"}
    check(methods.paragraph, ["36 places from 2010 to 2020", *said], ["seed"] * ("seed" not in options))


def test_efficiency_of_one_year_claims_no_index():
    result = urbanlab.efficiency(eco_cities().frame.query("year == 2020"), **PRODUCTION)
    check(Methods.of(efficiency_methods(result)).paragraph, ["36 places by"], ["Malmquist", "period", "Gini"])


def test_typology(towns):
    def paragraph(**options):
        result = urbanlab.typology(
            towns[:80].assign(later=towns["people"][80:160].to_numpy()), SYSTEM, **options
        )
        return Methods.of(typology_methods(result)).paragraph

    said = ["80 places on 2 indicators", "2 × 2", "consensus", "40 random starts", "maps of 1 × 2", "Kohonen"]
    check(paragraph(starts=40, compare_sizes=["1x2"]), said, ["shrinking", "Moran", "best"])
    check(paragraph(starts=80, compare_sizes=[]), ["the best maps of 40 heats among 80 random starts"], [])
    one = paragraph(before="people", after="later", size="1x3", starts=1, consensus=False, compare_sizes=[])
    check(one, ["later was below people", "1 × 3", "one random start"], ["consensus", "stability", "maps of"])


def test_panel(tmp_path):
    table = pd.DataFrame({"town": ["Ayr"] * 3, "year": [2018, 2019, 2020], "gdp": [1, None, 3]})
    sources = [{"path": table, "id": "town", "time": "year"}]
    urbanlab.panel({"sources": sources}, output_dir=tmp_path / "plain")
    check(
        saved(tmp_path / "plain"),
        ["3 periods (2018 to 2020)", "No missing value was filled"],
        ["derived", "kept", "repeated"],
    )
    steps = {"fill": "geometric", "derive": {"twice": "2 * gdp"}, "where": "time > 2018"}
    sources.append({"path": pd.DataFrame({"town": ["Ayr"], "area": [7]}), "id": "town"})
    urbanlab.panel({"sources": sources, **steps}, output_dir=tmp_path / "edited")
    said = [
        "2 periods",
        "1 missing value by interpolation at a constant rate",
        "twice = 2 * gdp",
        "time > 2018",
        "For 1 variable the source had one value for a place, which was repeated",
    ]
    check(saved(tmp_path / "edited"), said, ["No missing", "deflated"])


def test_a_run_its_evaluation_and_a_comparison(towns, tmp_path):
    run = urbanlab.fit(towns, "gdp", levels=3, model="pnn", id="town", time="year", seed=4)
    sides = run.predictions["split"].value_counts()
    split = f"{sides['train']} training, {sides['val']} validation and {sides['test']} test rows"
    said = ["240 observations of 80 places in 3 periods", "cut into 3 levels", split, "Specht, 1990"]
    ending = [
        f"over the {sides['test'] // 3} test places",
        f"urbanlab {version('urbanlab')}, with random seed 4.",
    ]
    check(saved(run.folder), said + ending, ["cross-validation", "nearest", "missing", "AdamW", "simulated"])

    check(" ".join(urbanlab.compare(run).methods), [*said, "1 model"], ["paired", "seeds", "Settings"])
    newer = towns.assign(wage=towns["wage"].where(towns.index < 120, towns["wage"] * 1.1))
    result = urbanlab.evaluate(run, newer, output_dir=tmp_path / "new")
    said = [f"on {result.metrics['test_size']['rows']} labelled rows", "without refitting", "did not score"]
    check(saved(tmp_path / "new"), [*said, "had an id that was in training"], ["split", "seed"])


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        (
            {"split": {"name": "kfold", "folds": 2}, "coordinates": ["x", "y"], "region": False},
            ["2-fold cross-validation", "nearest training places", "Specht, 1991", "Moran", "hyperbolic"],
            ["validation rows", "levels", "new regions", "temperature"],
        ),
        (
            {"split": "all"},
            ["No rows were kept for testing", "fitted again", "validation places"],
            ["test rows"],
        ),
        ({"split": "future"}, ["last 2 periods", "extrapolations"], ["at random"]),
        ({"horizon": 1}, ["forecast gdp 1 year ahead", "1 rolling origin (2019)"], ["were split"]),
    ],
)
def test_a_run_says_how_it_was_tested(options, said, unsaid, towns):
    located = towns.assign(x=towns.index % 80 % 9 * 1000.0, y=towns.index % 80 // 9 * 1000.0)
    run = urbanlab.fit(located, "gdp", model="pnn", id="town", time="year", **options)
    check(saved(run.folder), said, unsaid)


def test_a_users_estimator_is_named_with_its_arguments():
    model = node("model", "sklearn") | {"estimator": {"_target_": "sklearn.svm.SVC", "C": 3}}
    assert (
        model_sentence(model, {"classes": [], "ordered": True}) == "The model was sklearn.svm.SVC, with C=3."
    )
