"""What a page is given, on simulated places."""

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from numpy.polynomial.polynomial import polyval2d
from pyproj import Transformer

from urbanlab.data.buildings import BuildingsDataModule
from urbanlab.geo.buildings.simulated import simulated_city
from urbanlab.reports import cells
from urbanlab.reports.figures.building_map import _to_degrees
from urbanlab.tables.columns.identity import names_by_id


@pytest.mark.parametrize(
    ("marks", "credited"),
    [({}, False), ({"osm_id": "7"}, True), ({"kind": "tertiary"}, True), ({"kind": "avenue"}, False)],
)
def test_the_backdrop_holds_streets_and_venues_and_credits_only_openstreetmap(marks, credited, tmp_path):
    town = simulated_city(side=4)
    west, south, east, north = (buildings := town["buildings"]).total_bounds
    street = shapely.LineString([(west - 9000, south), (east, north)])
    streets = gpd.GeoDataFrame({"kind": [marks.get("kind")]}, geometry=[street], crs=buildings.crs)
    buildings = buildings.assign(**{name: marks[name] for name in marks.keys() - {"kind"}})
    data = BuildingsDataModule(
        buildings, town["venues"], layers={"streets": streets}, block=100, measures=False
    )
    assert ("OpenStreetMap" in str(data.places.write_for_report(tmp_path))) == credited
    backdrop = gpd.read_parquet(tmp_path / "backdrop.parquet").set_index("layer")
    assert len(backdrop.loc["venues"]) == len(town["venues"])
    assert 0 < backdrop.length["streets"] < street.length / 2


@pytest.mark.parametrize(("crs", "x", "y"), [(32635, 385e3, 6672e3), (32760, 820e3, 8140e3)])
def test_coordinates_are_right_to_a_metre_on_a_large_map_and_across_the_date_line(crs, x, y):
    across, down = np.random.default_rng(0).random((2, 50))
    extent = np.array([x, y, x, y]) + 5e5 * np.array([-1, -1, 1, 1])
    longitude, latitude = (polyval2d(across, down, factors) for factors in _to_degrees(extent, crs))
    back = Transformer.from_crs(4326, crs, always_xy=True).transform(longitude, latitude)
    assert np.array(back) == pytest.approx(
        np.array([extent[0] + 1e6 * across, extent[3] - 1e6 * down]), abs=1
    )


def test_codes_get_names_and_namesakes_stay_apart():
    columns = pd.DataFrame({"zip": ["A1", "B2", "C3"], "town": ["Bath", "Bath", "Wells"]})
    names = names_by_id(columns, np.array(["01", "02", "03"], dtype=object))
    assert names.to_dict() == {"01": "Bath (01)", "02": "Bath (02)", "03": "Wells"}
    assert names_by_id(columns, np.array(["Avon", "Kent", "Fife"], dtype=object)) is None


def test_a_run_calls_coded_places_by_name(cli, towns, tmp_path):
    towns = towns.query("year == 2020")
    towns.assign(code=range(5001, 5081), town=[a + b for a in "ABCDEFGH" for b in "abcdefghij"]).to_csv(
        "t.csv", index=False
    )
    cli(
        "train",
        "model=grnn",
        "data=table",
        "data.path=t.csv",
        "data.id=code",
        "data.target=gdp",
        "output_dir=run",
    )
    assert '<tr data-place="5012"><td>Bb<td>5012' in (tmp_path / "run/report.html").read_text("utf-8")


def test_a_table_that_is_cut_says_so(monkeypatch):
    monkeypatch.setattr(cells, "MOST_ROWS", 2)
    block = cells.table_block(pd.DataFrame({"a": [1, 2, 3]}), None, {})
    assert len(block["rows"]) == 2
    assert "first 2 of 3 rows" in block["caption"]
