import geopandas as gpd
import openpyxl
import pandas as pd
import pytest
from shapely import box

QUICK = ("starts=40", "compare_sizes=[1x2]")


def test_the_published_run_on_the_example_says_what_it_is(cli, tmp_path):
    output = cli("typology", "experiment=shrinking/paper", "compare_sizes=[]", "output_dir=out").output
    assert "single run" in output
    files = [file for kind in ("csv", "svg", "html", "tex") for file in (tmp_path / "out").rglob(f"*.{kind}")]
    assert {"radar", "u_matrix", "component_planes", "contributions", "regions"} <= {
        file.stem for file in files
    }
    for file in files:
        assert file.name == "left_out.csv" or "simulated" in file.read_text(encoding="utf-8").lower(), file
    assert pd.read_csv("out/summary.csv")["type"].tolist() == [1, 2, 3, 4]


def test_a_users_table_gives_maps_and_keeps_its_text(cli, tmp_path):
    names = ["鹤岗市", "태백시", "=1+1", "<b>x</b>", "e", "f", "g"]
    table = {
        "code": [f"0{number}" for number in range(7)],
        "name": names,
        "region": ["$东北$", "_강원"] * 3 + [None],
        "2010": [100, 100, 100, 100, 100, 100, 0],
        "2020": [90, 80, 70, 60, 50, 120, 10],
        "产值": [1, 2, 3, 40, 41, 5, 5],
        "인구": [9, 8, None, 1, 2, 5, 5],
        "type": [1, 1, 1, 1, 1, 2, 2],
    }
    pd.DataFrame(table).to_csv("城市.csv", index=False)
    system = "id: code\nname: name\nregion: region\nindicators: [产值, 인구, type]"
    (tmp_path / "system.yaml").write_text(system, encoding="utf-8")
    squares = [box(x, 40, x + 1, 41) for x in range(7)]
    gpd.GeoDataFrame({"gb": [0, 1, 2, 3, 4, 6, 99]}, geometry=squares, crs=4326).to_file("map.geojson")
    given = (
        "table=城市.csv",
        "indicators=system.yaml",
        "before=2010",
        "after=2020",
        "boundaries=map.geojson",
    )
    output = cli("typology", *given, "size=1x2", *QUICK, "output_dir=out").output

    for sentence in ("5 of 6 places shrink", "2010 is zero: g", "match no id (1): 99", "no boundary (1): 05"):
        assert sentence in output
    types = pd.read_csv("out/types.csv", dtype=str, keep_default_na=False)
    assert types.columns[:5].tolist() == ["id", "change", "shrinking", "type", "stability"]
    assert types.iloc[[0, 4, 5], :4].to_numpy().tolist() == [
        ["00", "-0.1", "true", "2"],
        ["04", "-0.5", "true", "1"],
        ["05", "0.2", "false", ""],
    ]
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "태백시" in page
    assert "<b>x" not in page
    for figure, text in {
        "radar": "인구",
        "regions": "$东北$",
        "map_type": "not shrinking",
        "map_change": "change",
    }.items():
        assert f">{text}</text>" in (tmp_path / f"out/{figure}.svg").read_text(encoding="utf-8")
    cell = openpyxl.load_workbook("out/typology.xlsx")["types"]["F4"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_one_indicator_over_years_with_as_many_rows_as_types(cli, tmp_path):
    (tmp_path / "t.csv").write_text("city,year,x\na,2010,1\na,2020,2\nb,2010,3\nb,2020,4\n")
    (tmp_path / "s.yaml").write_text("id: city\ntime: year\nindicators: {x: {direction: cost}}")
    cli("typology", "table=t.csv", "indicators=s.yaml", "grid=hexagonal", *QUICK, "output_dir=out")
    assert pd.read_csv("out/types.csv")[["time", "type"]].to_numpy().T.tolist() == [
        [2010, 2020] * 2,
        [1, 2, 3, 4],
    ]


@pytest.mark.parametrize(
    ("option", "message"), [("table=t.csv", "needs indicators="), ("before=pop", "before= needs table=")]
)
def test_half_a_request_does_not_run_the_example(cli, tmp_path, option, message):
    assert message in cli("typology", option, "output_dir=out", fails=True).output
    assert not (tmp_path / "out").exists()
