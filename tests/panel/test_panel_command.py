from pathlib import Path

import pandas as pd
import pytest

import urbanlab
from urbanlab.studies.panel.recipe import read_recipe
from urbanlab.studies.panel.study import build


def test_the_example_is_a_template_that_runs(cli):
    said = cli("panel", "output_dir=out").output
    assert all(word in said for word in ("simulated", "Northfield", "Eastbrok and Eastbrook"))
    frame, report = pd.read_csv("out/panel.csv"), Path("out/report.html").read_text("utf-8")
    assert frame["source"].eq("simulated").all()
    assert "Descriptive statistics" in report
    assert list(pd.read_csv("out/filled.csv")["id"]) == ["Ashgate", "Millmoor"]
    pd.testing.assert_frame_equal(
        urbanlab.panel("out/panel.yaml"), frame.drop(columns="source"), check_dtype=False
    )


def test_a_changed_source_is_not_a_finished_run(cli):
    Path("in").mkdir()
    Path("in/a.csv").write_text("town,x\nAyr,1\nEly,2\n")
    Path("in/r.yaml").write_text("sources: [{path: a.csv, id: town, time: 2020}]")
    cli("panel", "recipe=in/r.yaml", "output_dir=out")
    assert Path("out/panel.csv").read_text() == "id,time,x\nAyr,2020,1\nEly,2020,2\n"
    assert "already finished" in cli("panel", "recipe=in/r.yaml", "output_dir=out").output
    Path("in/a.csv").write_text("town,x\nAyr,1\nEly,3\n")
    assert "a.csv has changed" in cli("panel", "recipe=in/r.yaml", "output_dir=out", fails=True).output
    with pytest.raises(urbanlab.UserError, match="not empty"):
        urbanlab.panel("in/r.yaml", output_dir="out")


def test_a_recipe_is_drafted_from_files_alone(cli, rows):
    files = {
        "a_2019": "城市,City,产值(万元) Output (yuan)|北京市,Beijing,1|天津市,Tianjin,2",
        "a_2020": "城市,City,产值(万元) Output (yuan)|北京,Beijing,3|天津,Tianjin,4",
        "air": "station,2019,2020|Beijing,5,6|Tianjin,7,8",
        "long": "measure,area,year,value|jobs,北京,2019,9|parks,北京,2019,10|"
        "jobs,天津,2019,11|parks,天津,2019,12",
        "other": "name,x|Lyon,1|Metz,2",
        "prices": "year,cpi|2019,100|2020,102",
    }
    Path("in").mkdir()
    for name, text in files.items():
        Path(f"in/{name}.csv").write_text(text.replace("|", "\n"), encoding="utf-8")
    assert "other.csv: it has no place in common" in cli("panel", "files=in", "output_dir=out").output
    frame = urbanlab.panel("out/panel.yaml")
    assert list(frame) == ["id", "time", "City", "产值", "air", "jobs", "parks", "cpi"]
    assert rows(frame)[:2] == [
        ["北京市", 2019, "Beijing", 1, 5, 9, 10, 100],
        ["北京市", 2020, "Beijing", 3, 6, None, None, 102],
    ]


def test_raw_yearbooks_and_the_census_make_a_checked_panel(real_data):
    books = real_data / "yearbook"
    wanted = {
        "gdp": {"gdp": "地区生产总值(当年价格)", "per_head": "人均"},
        "sectors": {"tertiary": "第三产业"},
        "emissions": {"so2": "工业二氧化硫"},
        "population": {"households": "年末总户数 全市"},
    }
    sources = [
        {"path": books / f"{name}.xls", "id": "城市", "time": 2017, "columns": columns}
        for name, columns in wanted.items()
    ]
    sources.append({"path": real_data / "china_census/population.csv", "id": "name", "columns": ["code"]})
    panel = build(read_recipe({"sources": sources}))
    assert panel.frame.iloc[0].tolist() == ["北京市", 2017, 280_149_400, 128_994, 80.56, 3799, 543, 110100]
    assert panel.frame["gdp"].count() >= 290
    assert panel.suspects.loc[0, ["id", "column"]].tolist() == ["南充市", "per_head"]
