"""Against PySAL called in its usual way, and against formulas worked by hand."""

import geopandas as gpd
import libpysal
import numpy as np
import pandas as pd
import pytest
from esda import Join_Counts, Moran, Moran_Local
from inequality.gini import Gini
from inequality.theil import TheilD
from shapely import box

import urbanlab
from urbanlab.geo import autocorrelation as spatial
from urbanlab.geo.basemap import Basemap
from urbanlab.geo.boundaries import read_boundaries
from urbanlab.geo.neighbours import Neighbours
from urbanlab.reports.page import Page
from urbanlab.studies.geography.report import add_geography
from urbanlab.studies.geography.study import geography

GRID = gpd.GeoSeries([box(x, y, x + 1, y + 1) for y in range(8) for x in range(8)], crs=3857)


@pytest.fixture(scope="module")
def columbus():
    return gpd.read_file(libpysal.examples.get_path("columbus.shp")).set_crs(3857)


def links_of(shapes, values):
    return Neighbours(Basemap(shapes)).among(values)


def test_moran_and_join_counts_are_pysals_in_any_order_of_rows(columbus):
    queen = libpysal.weights.Queen.from_dataframe(columbus, use_index=False)
    shuffled = columbus.sample(frac=1, random_state=0)
    links = links_of(columbus.geometry, shuffled["CRIME"])
    found, known = (
        spatial.morans_i(shuffled["CRIME"], links, 0),
        Moran(columbus["CRIME"], queen, permutations=0),
    )
    assert found == pytest.approx(
        {"morans_i": known.I, "expected": -1 / 48, "z": known.z_rand, "p_value": 0.002}
    )
    local = spatial.local_clusters(shuffled["CRIME"], links, 0)
    assert local["local_i"].to_numpy() == pytest.approx(
        Moran_Local(columbus["CRIME"], queen, permutations=0).Is
    )
    assert columbus["CRIME"][local["cluster"] == "high among high"].min() > columbus["CRIME"].mean()
    joins, known = spatial.join_counts(shuffled["CP"], links, 0), Join_Counts(columbus["CP"], queen, 0)
    assert joins["joins"].tolist() == [known.ww, known.bb]
    assert joins["expected"][1] == pytest.approx(known.J * 24 * 23 / (49 * 48))


def test_points_have_their_eight_nearest_even_where_they_coincide():
    longitude, latitude = np.random.default_rng(0).uniform(0, 0.1, (2, 60))
    values = pd.Series(longitude)
    links = Neighbours(Basemap.of_points(longitude, latitude)).among(values)
    nearest = libpysal.weights.KNN.from_array(np.c_[longitude, latitude * 0.9933], k=8)
    assert spatial.morans_i(values, links, 0)["morans_i"] == pytest.approx(
        Moran(values, nearest, permutations=0).I
    )
    heaped = Neighbours(Basemap.of_points(longitude.round(1), latitude.round(1))).among(values).matrix
    assert (heaped.sum(axis=1) == 8).all()
    assert not heaped.diagonal().any()


def test_a_place_cut_off_by_missing_values_is_linked_to_the_nearest():
    links = links_of(GRID[:8], pd.Series([1, 2, 3, None, 4, None, None, 5]))
    assert links.islands.tolist() == [4, 7]
    assert np.argwhere(np.triu(links.matrix.toarray())).tolist() == [[0, 1], [1, 2], [2, 3], [3, 4]]
    assert (links.matrix != links.matrix.T).nnz == 0


def test_a_place_in_several_pieces_has_the_neighbours_of_all():
    links = links_of(GRID[:5].set_axis(list("abcda")), pd.Series(1, list("abcd")))
    assert links.matrix.toarray()[0].tolist() == [0, 1, 0, 1]


def test_noise_is_seldom_called_clustered_even_with_tied_scores():
    rng, neighbours = np.random.default_rng(0), Neighbours(Basemap(GRID))
    tables = [pd.Series(np.minimum(rng.lognormal(0.1, 0.5, 64), 1)) for _ in range(20)]
    links = neighbours.among(tables[0])
    assert sum(spatial.morans_i(values, links, 0)["p_value"] <= 0.05 for values in tables) <= 3
    assert all(
        spatial.local_clusters(v, links, 0)["cluster"].eq(spatial.NO_CLUSTER).all() for v in tables[:2]
    )


def test_a_place_spelt_in_two_ways_keeps_its_boundary():
    towns = ["Ayr", "Bath", "Cork", "Derby", "Ely", "Hull"]
    table = pd.DataFrame({"town": [*towns, "AYR", *towns[1:]], "year": np.repeat([2019, 2020], 6)})
    table[["x", "y"]] = np.random.default_rng(0).uniform(1, 2, (12, 2))
    boundaries = gpd.GeoDataFrame({"name": towns}, geometry=GRID[:6])
    result = urbanlab.efficiency(table, ["x"], ["y"], id="town", time="year", boundaries=boundaries)
    assert result.geography["places"].tolist() == [6, 6]


def test_inequality_is_pysals():
    rng = np.random.default_rng(0)
    region = rng.choice(list("xyz"), 50)
    score = np.r_[0, rng.uniform(size=49)] * (1 + (region == "x"))
    found = geography(
        pd.DataFrame({"id": range(50), "region": region, "s": score}), "s", None, 0
    ).distribution
    theil = TheilD(score, region)
    known = [Gini(score).g, theil.T, theil.wg.item(), theil.bg.item()]
    assert found.loc[0, ["gini", "theil", "within_regions", "between_regions"]].tolist() == pytest.approx(
        known
    )


@pytest.mark.parametrize(
    "periods", [[2010, 2020], pd.Categorical(["Q4 2019", "Q1 2020"], ["Q4 2019", "Q1 2020"], True)]
)
def test_each_period_is_tested_alone_and_equal_scores_are_not_tested(tmp_path, periods):
    ids = [f"p{number}" for number in range(64)]
    places = pd.DataFrame({"id": ids * 2, "time": pd.Series(periods).repeat(64).array})
    places = places.assign(score=np.r_[np.arange(64), np.ones(64)], type=np.arange(128) % 2, region=None)
    boundaries = read_boundaries(gpd.GeoDataFrame({"id": ids}, geometry=GRID), ids)
    found = geography(places, "score", boundaries, 0, types="type")
    assert found.autocorrelation["time"].tolist() == list(periods)
    assert found.autocorrelation["p_value"].tolist() == pytest.approx([0.002, np.nan], nan_ok=True)
    page = Page("", "")
    assert add_geography(page, found)[0].startswith("Too few places")
    page.save(tmp_path / "report.html")
    assert (tmp_path / "map_type_by_period.svg").exists()
