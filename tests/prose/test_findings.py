import html
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import urbanlab
from urbanlab.methods.evaluation.scores import LABELS
from urbanlab.methods.ranking.ranks import grades
from urbanlab.reports.outline import glossary, terms_in
from urbanlab.reports.page import Page
from urbanlab.reports.rounding import Rounding
from urbanlab.reports.run_findings import answer
from urbanlab.studies.efficiency import wording
from urbanlab.studies.efficiency.report import write_efficiency
from urbanlab.studies.grade.report.page import write_grading


def texts(path, tag):
    page = re.sub(r"(?s)<script.*?</script>", "", Path(path).read_text("utf-8"))
    found = re.findall(rf"(?s)<{tag}(?: [^>]*)?>(.*?)</{tag}>", page)
    return [html.unescape(re.sub("<[^>]*>", "", text)).strip() for text in found]


def graded(values, folder, **options):
    table = pd.DataFrame({"town": list(values), "gdp": list(values.values())})
    result = urbanlab.grade(table, {"id": "town", "indicators": ["gdp"]}, screening=False, **options)
    return write_grading(result, folder)


def measured(outputs, **options):
    rows = [(town, 2010 + year, 1, gdp) for town, own in outputs.items() for year, gdp in enumerate(own)]
    table = pd.DataFrame(rows, columns=["town", "year", "labour", "gdp"])
    return urbanlab.efficiency(table, inputs=["labour"], outputs=["gdp"], id="town", time="year", **options)


def test_a_page_has_no_empty_section_and_explains_each_term_once_where_it_first_stands(tmp_path):
    page = Page("Why?", "Because.", subjects=["geography"])
    page.heading("No notes")
    page.notes([])
    page.heading("Inequality")
    page.table(pd.DataFrame({"Gini": [0.2]}))
    page.heading("No rows")
    page.table(pd.DataFrame({"Theil’s T": []}), "Not shown.")
    page.heading("Again")
    page.text("The Gini coefficient, Moran's I, and an R² that is of another subject.")
    page.heading("Nothing")
    page.save(tmp_path / "report.html")
    assert [name for name in texts(tmp_path / "report.html", "h2") if name != "Files"] == [
        "Inequality",
        "Again",
    ]
    terms = texts(tmp_path / "report.html", "dl")
    assert [each.split()[0] for each in terms] == ["Gini", "Moran's"]
    assert "R²" not in "".join(terms)


def test_every_score_and_every_term_is_found_by_its_own_name():
    assert all(terms_in(name, ["models"]) for name in LABELS.values())
    assert not terms_in("f1, seed_bank and population loss", ["models"])
    meanings = [entry["means"] for terms in glossary().values() for entry in terms.values()]
    assert len(meanings) == len(set(meanings))


@given(st.lists(st.floats(0, 1), min_size=2, max_size=30), st.sampled_from([1, 0.01, 0.0001]))
def test_rounded_scores_get_the_same_grades_from_the_rounded_cuts(values, squeeze):
    scores = pd.Series(values).round(5) * squeeze
    cuts = np.quantile(scores, [0.8, 0.6, 0.4, 0.2])
    rounding = Rounding(cuts)
    shown, shown_cuts = rounding.column(scores).astype(float), np.array(rounding.cuts, float)
    assert (grades(shown.to_numpy(), shown_cuts) == grades(scores.to_numpy(), cuts)).all()
    assert (shown - scores).abs().max() < 1.001 * 10.0**-rounding.decimals


def test_a_score_just_under_a_cut_shows_under_it_everywhere_but_in_the_csv(tmp_path):
    lead = graded({"Ayr": 1, "Bath": 0.59996, "Ely": 0}, tmp_path, cuts=[0.6])[0]
    assert (
        lead == "Of 3 places, Ayr leads with a score of 1.000 out of 1, followed by Bath. "
        "Ely comes last, with 0.000."
    )
    assert "Bath<td>0.599<td>2<td>2" in (tmp_path / "report.html").read_text("utf-8")
    assert "Bath & 0.599 & 2 & 2" in (tmp_path / "latex/scores.tex").read_text("utf-8")
    assert "0.59996" in (tmp_path / "scores.csv").read_text("utf-8")
    assert texts(tmp_path / "report.html", "h1")[0].endswith("?")
    assert texts(tmp_path / "report.html", "h2")[-1] == "Methods"


@pytest.mark.parametrize(
    ("values", "words"),
    [([2, 2, 1], "A and B lead with"), ([2, 1, 1], "out of 1. B and C come last"), ([1, 1, 1], "none leads")],
)
def test_ties_name_no_single_winner(values, words, tmp_path):
    assert words in graded(dict(zip("ABC", values, strict=True)), tmp_path)[0]


def test_efficiency_opens_with_who_improved_most(tmp_path):
    result = measured({"Ayr": [10, 10, 10], "Bath": [5, 6, 7.2], "Ely": [8, 4, 2], "Hull": [9, 9.5, 9.9996]})
    assert write_efficiency(result, tmp_path, None)[0] == (
        "Bath (+20.0% a year) improved its productivity most, followed by Hull (+5.4% a year). "
        "Ely (-50.0% a year) declined most."
    )
    assert "1 matches best practice: Ayr" in wording.scores(result)
    assert "Hull<td>2<td>0.999" in (tmp_path / "report.html").read_text("utf-8")
    assert "improved nowhere" in wording.improvers(measured({"Ayr": [10, 9], "Bath": [5, 4]}))
    assert "only 1 of the 2 steps" in wording.improvers(
        measured({"Ayr": [9, 9, 9], "Bath": [5, 7], "Ely": [1, 1, 1]})
    )


@pytest.mark.parametrize(
    ("name", "rival", "words"),
    [
        ("r2", 0.9, "no better than"),
        ("r2", 0.75, "by less than the margin"),
        ("r2", 0.6, "by more than the margin"),
        ("mae", 0.6, "no better than"),
        ("mae", 0.85, "by less than the margin"),
        ("mae", 0.95, "by more than the margin"),
    ],
)
def test_a_model_is_called_better_only_where_it_is(name, rival, words):
    metrics = {"model": "pnn", "judged_by": name, "test": {name: 0.8}, "test_intervals": {name: [0.7, 0.9]}}
    assert words in answer(metrics | {"test_rival": {name: rival}})


def test_a_sweep_asks_what_it_varied_and_says_only_what_all_its_jobs_did(cli):
    words = ["efficiency", "-m", "returns=constant,variable", "output_dir=sweep"]
    cli(*words)
    assert texts("sweep/report.html", "h1") == ["How much do the results of efficiency depend on returns?"]
    assert re.search(
        r"Mean score runs from [\d.]+ \(returns=constant\) to", Path("sweep/report.html").read_text()
    )
    methods = Path("sweep/methods.txt").read_text("utf-8")
    assert "varying returns (constant and variable)" in methods
    assert "Färe" in methods
    assert "Charnes" not in methods


def test_a_leader_with_a_wild_value_is_doubted_at_once(tmp_path):
    usual = {f"Town {number}": 100 + number for number in range(30)}
    assert "misprint" not in " ".join(graded(usual, tmp_path))
    assert graded(usual | {"Ayr": 1e6}, tmp_path)[1].endswith("other places: gdp of Ayr.")


def test_namesakes_are_told_apart_on_the_page_and_in_a_paper(tmp_path):
    table = pd.DataFrame({"code": ["a1", "b2", "c3"], "town": ["Ayr", "Ayr", "Ely"], "gdp": [3, 2, 1]})
    result = urbanlab.grade(table, {"id": "code", "name": "town", "indicators": ["gdp"]}, screening=False)
    lead = write_grading(result, tmp_path)[0]
    assert "Ayr [a1] leads" in lead
    assert "followed by Ayr [b2]. Ely comes last" in lead
    assert "Ayr {[}b2] & 0.500" in (tmp_path / "latex/scores.tex").read_text("utf-8")
    assert result.scores["name"].tolist() == ["Ayr", "Ayr", "Ely"]
