import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
from mapclassify import FisherJenks
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex, to_rgb
from shapely import box

from urbanlab.geo.basemap import Basemap
from urbanlab.geo.breaks import natural_breaks
from urbanlab.reports.figures.maps import ASIDE, category_map, number_map, palette
from urbanlab.reports.figures.style import NO_VALUE

SQUARES = [box(x, 0, x + 1, 1) for x in range(3)]
ROW = Basemap(gpd.GeoSeries(SQUARES, list("abc"), crs=3857))
CENTRES = [(0.3, 0.3), (1.5, 0.5), (2.5, 0.5)]


def colours_at(figure, points=CENTRES, panel=0):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1] / 255
    return [to_hex(pixels[int(y), int(x)]) for x, y in figure.axes[panel].transData.transform(points)]


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def test_each_place_is_painted_with_its_own_value_and_a_hole_stays_open():
    holed = Basemap(
        gpd.GeoSeries([SQUARES[0] - box(0.6, 0.6, 0.9, 0.9), *SQUARES[1:]], list("abc"), crs=3857)
    )
    figure = category_map(holed, pd.Series([1, None, 2], list("bca"), dtype="Int64"), "type").figure()
    assert colours_at(figure, [*CENTRES, (0.75, 0.75)]) == [*palette(2)[::-1], NO_VALUE, "#ffffff"]


@pytest.mark.parametrize("draw", [category_map, number_map])
def test_no_data_and_not_shrinking_differ(draw):
    figure = draw(
        ROW, pd.Series({"a": 1, "b": None}), "type", aside=pd.Series({"b": "not shrinking"})
    ).figure()
    assert colours_at(figure)[1:] == [ASIDE, NO_VALUE]
    assert legend(figure)[1:] == ["not shrinking", "no data"]


def test_small_multiples_share_one_scale():
    figure = number_map(ROW, pd.DataFrame({2010: [1, 2, 3], 2020: [3, 4, 5]}, list("abc")), "score").figure()
    colours = palette(5, ordered=True)
    assert [colours_at(figure, panel=panel) for panel in (0, 1)] == [colours[:3], colours[2:]]


def test_a_loss_is_as_dark_as_a_gain_of_its_size():
    figure = number_map(ROW, pd.Series({"a": -1, "b": 1, "c": -9}), "change", diverging=True).figure()
    loss, gain, fall = (sum(to_rgb(colour)) for colour in colours_at(figure))
    assert fall + 0.3 < loss == pytest.approx(gain, abs=0.2)


def test_the_smallest_loss_is_red_and_the_smallest_gain_blue():
    figure = number_map(
        ROW, pd.Series({"a": -1e-4, "b": 1e-4, "c": 0.5}), "change", True, percent=True
    ).figure()
    assert [red > blue for red, _, blue in map(to_rgb, colours_at(figure))] == [True, False, False]
    assert legend(figure) == ["50.00%", "0.01%", "-0.01%"]


@pytest.mark.filterwarnings("ignore:Numba")
def test_breaks_are_as_good_as_the_exact_ones_and_leave_the_global_generator_alone():
    values = np.random.default_rng(0).lognormal(size=80)
    np.random.seed(1)
    assert natural_breaks(values, 5) == pytest.approx(FisherJenks(values, 5).bins)
    assert np.random.random() == np.random.RandomState(1).random()


@pytest.mark.parametrize("crs", [4326, 3857, 32632])
def test_the_scale_bar_is_true_on_the_ground(crs):
    # Web Mercator doubles lengths at 60 degrees north, where this square is 111.6 km wide.
    square = Basemap(gpd.GeoSeries([box(8, 59.9, 10, 60.1)], ["a"], crs=4326).to_crs(crs))
    axes = number_map(square, pd.Series({"a": 1}), "score").figure().axes[0]
    assert axes.texts[0].get_text() == "20 km"
    assert np.ptp(axes.lines[0].get_xdata()) == pytest.approx(20 / (111.6 * 1.04), rel=0.01)


def test_points_are_drawn_from_plain_coordinates():
    points = Basemap.of_points([2, 3, 4], [48, 49, 48])
    figure = number_map(points, pd.Series([5, None, 1]), "residual").figure()
    low, high = palette(2, ordered=True)
    assert colours_at(figure, points.flat.get_coordinates().to_numpy()) == [high, NO_VALUE, low]
