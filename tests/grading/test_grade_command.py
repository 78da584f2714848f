"""`grade` as its user meets it."""

import subprocess
import sys
from xml.etree import ElementTree

import pandas as pd
import pytest
from openpyxl import load_workbook

from urbanlab.core.files import read_json
from urbanlab.tables.writing import read_csv

TABLE = "city,year,gdp,pm25\n=1+1,2020,5,30\n<b>x</b>,2020,3,80\n01001,2020,0,300\n"
SYSTEM = "id: city\ntime: year\nindicators:\n  gdp: {group: $x_1$}\n  pm25: {direction: cost}\n"
OWN = ("grade", "table=t.csv", "indicators=s.yaml")


def files(folder, table=TABLE, system=SYSTEM):
    (folder / "t.csv").write_text(table)
    (folder / "s.yaml").write_text(system)


def test_the_example_runs_every_stage_and_says_that_it_is_simulated(cli, tmp_path):
    said = cli("grade", "stability=true", "stability_sets=2", "stability_draws=600", "output_dir=out").output
    assert "fails 0 of 2 sets (0.00%) and 0 of 1,200 draws" in said
    assert "constant prices" in said
    out = tmp_path / "out"
    assert {"closeness", "rank", "grade", "economy", "society", "water"} < set(read_csv(out / "scores.csv"))
    assert read_csv(out / "weights.csv")["weight"].sum() == pytest.approx(1)
    last = read_csv(out / "scores.csv").query("time == 2020")
    agreement = last["closeness"].corr(last["topsis"], method="spearman")
    assert read_json(out / "metrics.json")["topsis_correlation"] == pytest.approx(agreement)
    assert {"scores", "obstacles", "coordination", "impacts", "paths"} < set(
        load_workbook(out / "grade.xlsx").sheetnames
    )
    for path in [*out.glob("*.csv"), *out.glob("*.svg"), *out.glob("latex/*.tex"), out / "report.html"]:
        assert "simulated" in path.read_text(encoding="utf-8"), path.name

    own = ["table=out/simulated_cities.csv", "indicators=out/simulated_system.yaml", "screening=false"]
    cli("grade", *own, "experiment=ecocity/paper", "output_dir=paper")
    assert len(read_csv(tmp_path / "paper/scores.csv")) == len(read_csv(out / "scores.csv"))
    assert "unit length" in (tmp_path / "paper/report.html").read_text(encoding="utf-8")


def test_names_stay_text(cli, tmp_path):
    files(tmp_path)
    cli(*OWN, "screening=false", "output_dir=out")
    out = tmp_path / "out"
    assert read_csv(out / "scores.csv")["id"].tolist() == ["=1+1", "<b>x</b>", "01001"]
    assert load_workbook(out / "grade.xlsx")["scores"]["A2"].data_type == "s"
    assert "<b>x" not in (out / "report.html").read_text(encoding="utf-8")
    assert r"\$x\_1\$" in (out / "latex/scores.tex").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("table", "system", "words", "message"),
    [
        (TABLE, SYSTEM.replace("cost", "cost, standards: [75, 35]"), [], "out of order"),
        (TABLE, SYSTEM.replace("cost", "cost, weight: -1"), [], "negative"),
        (TABLE, SYSTEM.replace("gdp", "gpd"), [], "Did you mean 'gdp'"),
        (TABLE, SYSTEM.replace("$x_1$", "rank"), [], "Rename the group"),
        (TABLE, SYSTEM.replace("$x_1$", "name"), [], "Rename the group"),
        (TABLE + "01001,2020,1,1\n", SYSTEM, [], "'01001' is repeated within 2020"),
        ("city,year,gdp,pm25\nA,2010,1,2\nA,2020,3,4\n", SYSTEM, [], "at least two"),
        (TABLE, SYSTEM, ["cuts=[0.4,0.6]"], "cuts must fall"),
        (TABLE, SYSTEM, ["confidence=60"], "confidence must be"),
        (TABLE, SYSTEM, ["screen_by=miv_grn"], "'miv_grnn'"),
        (TABLE, SYSTEM, ["method=topsiss"], "topsis"),
        (TABLE, SYSTEM, ["most_filled=50"], "most_filled must be"),
        (TABLE, SYSTEM, ["stability=true"], "no indicator has standards"),
        (TABLE, SYSTEM, ["indicators=null"], "needs both"),
        (TABLE, SYSTEM, ["model=mlp"], "model"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(cli, tmp_path, table, system, words, message):
    files(tmp_path, table, system)
    assert message in cli(*OWN, *words, "output_dir=out", fails=True).output
    assert not (tmp_path / "out").exists()


def test_the_census_cities_are_graded_and_mapped(cli, tmp_path, real_data):
    pytest.importorskip("geopandas")
    census, schooling = real_data / "china_census", "平均受教育年限_合计"
    (tmp_path / "s.yaml").write_text(
        f"id: code\nname: name\nindicators:\n  {schooling}: {{standards: [11, 10, 9]}}\n"
        "  人口比重_15-64岁:\n  文盲占15岁及以上人口比重: {direction: cost, standards: [1, 3, 5]}\n",
        encoding="utf-8",
    )
    table, boundaries = census / "indicators_2020.csv", census / "prefectures.geojson"
    cli("grade", f"table={table}", "indicators=s.yaml", f"boundaries={boundaries}", "output_dir=out")
    scores = read_csv(tmp_path / "out/scores.csv")
    assert len(scores) == 297
    assert scores["closeness"].corr(pd.read_csv(table)[schooling], method="spearman") > 0.6
    beijing = read_csv(tmp_path / "out/standards.csv").set_index("name").loc["北京市"]
    assert (beijing["pnn_grade"], beijing["disagree"]) == (1, False)
    assert (tmp_path / "out/map_grade.svg").exists()
    moran = read_csv(tmp_path / "out/geography.csv").iloc[0]
    assert moran["morans_i"] > 0.3 > 0.01 > moran["p_value"]


def test_control_characters_in_names_break_no_file(cli, tmp_path):
    system = 'id: city\nindicators: {gdp: {group: "a\\x01b"}, pm25: {direction: cost}}'
    files(tmp_path, 'city,gdp,pm25\n"New\vTown",5,30\nB,3,80\nD\x7fE,1,90\n', system)
    cli(*OWN, "output_dir=out")
    out = tmp_path / "out"
    for path in out.glob("*.svg"):
        ElementTree.parse(path)
    for path in [out / "report.html", *out.glob("latex/*.tex")]:
        assert path.read_text(encoding="utf-8").replace("\n", "").isprintable(), path.name
    assert "New Town" in (out / "ranking.svg").read_text(encoding="utf-8")
    assert load_workbook(out / "grade.xlsx")["scores"].max_row == 4


def test_grade_and_typology_load_no_slow_library(tmp_path):
    code = (
        "import sys; from urbanlab.cli.main import run\n"
        "assert run(['grade', 'output_dir=g']) == run(['typology', 'starts=40', 'output_dir=t']) == 0\n"
        "assert not sys.modules.keys() & {'torch', 'sklearn', 'scipy', 'matplotlib.pyplot'}"
    )
    subprocess.run([sys.executable, "-W", "error", "-c", code], cwd=tmp_path, check=True)
    assert all((tmp_path / name).exists() for name in ("g/standards.csv", "g/impacts.csv", "t/sizes.csv"))
