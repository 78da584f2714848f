from pathlib import Path

import pandas as pd
import pytest

import urbanlab


def test_the_example_is_a_template_that_runs(cli):
    said = cli("panel", "output_dir=out").output
    assert all(word in said for word in ("simulated", "Northfield", "Eastbrok and Eastbrook"))
    frame, report = pd.read_csv("out/panel.csv"), Path("out/report.html").read_text("utf-8")
    assert frame["source"].eq("simulated").all()
    assert report.rpartition("<h2>")[2].startswith("Descriptive statistics")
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
