"""Green efficiency, against published results and cases worked by hand."""

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
from shapely import box

import urbanlab
from urbanlab.tables.writing import read_csv

# The example of Tone (2003).
TONE = pd.DataFrame(
    {"firm": list("ABCDEFGHI"), "x": 1, "y": [1, 2, 6, 8, 9, 5, 4, 6, 4], "b": [1, 1, 2, 4, 7, 2, 3, 4, 6]}
)


def green(frame=TONE, **options):
    return urbanlab.efficiency(frame, ["x"], ["y"], undesirable=["b"], id="firm", **options)


def test_tones_scores_and_slacks():
    result = green(returns="variable")
    expected = [0.6667, 1, 1, 1, 1, 0.9091, 0.7059, 0.8, 0.6]
    assert result.scores["efficiency"].tolist() == pytest.approx(expected, abs=5e-5)
    last = result.targets.query("id == 'I'")
    assert last[["value", "target", "change", "slack"]].to_numpy() == pytest.approx(
        np.array([[1, 1, 0, 0], [4, 8, 4, 4], [6, 4, -2, 2]])
    )


def test_tones_super_efficiency():
    # The example of Tone (2002), with two inputs and one output of 1.
    frame = pd.DataFrame(
        {"id": list("ABCDEFG"), "k": [4, 7, 8, 4, 2, 10, 12], "l": [3, 3, 1, 2, 4, 1, 1], "y": 1}
    )
    scores = urbanlab.efficiency(frame, ["k", "l"], ["y"], method="super_sbm").scores
    assert scores["efficiency"][2:5].tolist() == pytest.approx([1.125, 1.25, 1.5])
    assert scores["rank"][2:5].tolist() == [3, 2, 1]


def test_a_radial_score_of_one_still_shows_its_slack():
    frame = pd.DataFrame({"id": list("ABC"), "k": [1, 1, 4], "l": [2, 5, 4], "y": 1})
    result = urbanlab.efficiency(frame, ["k", "l"], ["y"])
    assert result.scores["efficiency"].tolist() == [1, 1, 0.5]
    assert result.targets["target"].tolist() == pytest.approx([1, 2, 1] * 3)
    assert result.targets["slack"].tolist() == pytest.approx([0, 0, 0, 0, 3, 0, 1, 0, 0])
    assert result.scores["peers"].tolist() == ["", "A (1)", "A (1)"]


def test_the_published_index_of_the_provinces(real_data):
    folder = real_data / "china_provinces"
    options = {"id": "Province", "time": "year", "method": "directional", "frontier": "global"}
    table = pd.read_stata(folder / "provinces.dta")
    found = urbanlab.efficiency(table, ["K", "L"], ["Y"], undesirable=["CO2"], **options).malmquist
    known = pd.read_csv(folder / "global_malmquist_luenberger.csv").set_index(["province", "from", "to"])
    found = found.set_index(["id", "from", "to"]).loc[known.index, ["malmquist", *known.columns[1:]]]
    assert found.to_numpy() == pytest.approx(known.to_numpy(), abs=1e-6)


@pytest.mark.parametrize("method", ["sbm", "super_sbm", "directional"])
@pytest.mark.parametrize("frontier", ["period", "global"])
def test_less_pollution_is_progress_and_no_change_is_none(method, frontier):
    years = [TONE.assign(year=1), TONE.assign(year=2), TONE.assign(year=3, b=TONE["b"] * 0.95)]
    changes = green(pd.concat(years), time="year", method=method, frontier=frontier).malmquist
    still, cleaner = (changes.query(f"to == {year}").set_index("id")["malmquist"] for year in (2, 3))
    assert still.to_numpy() == pytest.approx(1)
    assert (cleaner[list("ABCF")] > 1).all()


def test_zeros_follow_the_stated_rule():
    frame = pd.DataFrame({"id": list("ABC"), "k": 2, "l": [0, 0, 1], "y": [2, 1, 2], "z": [2, 2, 0], "b": 0})
    result = urbanlab.efficiency(frame, ["k", "l"], ["y", "z"], undesirable=["b"], returns="variable")
    # B lacks 1 of y. C wastes all of l, and lacks 2 of z, which is set against 2 / 10.
    assert result.scores["efficiency"].tolist() == pytest.approx([1, 1 / (1 + 1 / 3), 0.5 / (1 + 10 / 3)])
    assert "Zeros in l, z, b" in " ".join(result.notes)


def test_an_infeasible_super_efficiency_is_named_and_has_no_score_or_rank(caplog):
    clean = TONE.assign(b=TONE["b"].mask(TONE["firm"] == "C", 0))
    scores = green(clean, method="super_sbm", returns="variable").scores.set_index("id")
    assert (
        scores["efficiency"].isna().tolist()
        == scores["rank"].isna().tolist()
        == (scores.index == "C").tolist()
    )
    assert "infeasible (1): C." in caplog.text


def test_a_table_whose_every_program_is_infeasible_still_gets_its_report(cli, tmp_path):
    (tmp_path / "t.csv").write_text("id,year,k,l,y\nA,1,0,1,1\nB,1,1,0,1\nA,2,0,1,1\nB,2,1,0,1\n")
    words = "table=t.csv", "time=year", "inputs=[k,l]", "outputs=[y]", "method=super_sbm", "output_dir=out"
    assert "there is no score, for 2 of them" in cli("efficiency", *words).output
    assert read_csv(tmp_path / "out/efficiency.csv")["efficiency"].isna().all()


def test_the_command_maps_a_green_panel_with_an_infeasible_place(cli, tmp_path):
    frame = pd.concat(
        [TONE.assign(year=2010), TONE.assign(year=2015, b=TONE["b"].mask(TONE["firm"] == "C", 0))]
    )
    frame.assign(coast=frame["firm"] < "E").to_csv(tmp_path / "t.csv", index=False)
    squares = [box(x, y, x + 1, y + 1) for x in range(3) for y in range(3)]
    gpd.GeoDataFrame(TONE[["firm"]], geometry=squares, crs=4326).to_file(tmp_path / "map.geojson")
    columns = "id=firm", "time=year", "region=coast", "inputs=[x]", "outputs=[y]", "undesirable=[b]"
    options = {"method": "super_sbm", "returns": "variable", "boundaries": "map.geojson"}
    cli("efficiency", "table=t.csv", *columns, *map("=".join, options.items()), "output_dir=out")
    geography = read_csv(tmp_path / "out/geography.csv")
    assert geography[["time", "places"]].to_numpy().tolist() == [[2010, 9], [2015, 8]]
    in_python = green(frame, time="year", **options).geography
    pd.testing.assert_frame_equal(geography, in_python, check_dtype=False)
    maps = {path.stem for path in tmp_path.glob("out/map_*.svg")}
    assert maps == {"map_efficiency", "map_efficiency_by_period", "map_productivity", "map_clusters"}
