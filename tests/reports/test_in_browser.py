"""Pages in real Chromium, as a reader uses them. All places here are simulated."""

import io
import os
import re
import shutil
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from pypdfium2 import PdfDocument

from urbanlab.geo.basemap import Basemap
from urbanlab.reports.figures.building_map import building_map
from urbanlab.reports.figures.maps import category_map, number_map, palette
from urbanlab.reports.page import Page

pytestmark = pytest.mark.xdist_group("browser")

COUNT, ACROSS, SIDE = 356, 20, 1000
AWKWARD = ["</script><img src=x onerror=alert(1)>", 'A & B\'s "town"', "武汉市", "서울특별시", "Évry"]
NAMES = AWKWARD + [f"Town{number:03}" for number in range(len(AWKWARD), COUNT)]
IDS = [f'<{number}">' for number in range(COUNT)]
TYPES = ["ageing", "mining", "remote", "resort"]
MEASURES = [f"measure{letter}" for letter in "ABCDEFGHIJKLMN"]
MARK, MARKER = (230, 0, 126), (0, 114, 178)
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not path:
        (pytest.fail if os.environ.get("URBANLAB_TEST_BROWSER") else pytest.skip)(
            "Chromium is not on the PATH"
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Open a page. It must raise no error and ask for nothing but itself."""
    tabs, faults = [], []

    def opened(path, **device):
        tabs.append(tab := browser.new_page(**{"viewport": {"width": 1200, "height": 900}} | device))
        tab.on("pageerror", faults.append)
        tab.on("dialog", faults.append)
        tab.on("request", lambda sent: re.match(r"data:|file:.*\.html$", sent.url) or faults.append(sent))
        tab.goto(path.as_uri())
        return tab

    yield opened
    for tab in tabs:
        tab.close()
    assert not faults


@pytest.fixture(scope="module")
def towns():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"place": NAMES, "type": np.resize(TYPES, COUNT)}, pd.Index(IDS, name="id"))
    frame["score"] = rng.permutation(np.linspace(-1500, 2050, COUNT))
    frame.loc[IDS[9], "score"] = np.nan
    # Each of these cells has a number of its own.
    return frame.assign(**{name: 100_000 + 1000 * n + np.arange(COUNT) for n, name in enumerate(MEASURES)})


@pytest.fixture(scope="module")
def report(towns, tmp_path_factory):
    y, x = SIDE * np.array(np.divmod(np.arange(COUNT), ACROSS))
    basemap = Basemap(gpd.GeoSeries(shapely.box(x, y, x + SIDE, y + SIDE), IDS, crs=32631))
    page = Page("Towns", "A simulated lead.")
    page.map(category_map(basemap, towns["type"], "kind"), "types", "Types.")
    page.table(towns, "All towns.")
    page.map(
        number_map(basemap, towns[MEASURES[:2]].set_axis([2010, 2020], axis=1), "people"), "years", "Years."
    )
    page.save(path := tmp_path_factory.mktemp("towns") / "report.html")
    return path


def on_screen(tab, point, bounds):
    """Where a point is on the first map while it shows everything, which fills its pane but for a margin."""
    pane = tab.locator(".pane").first
    pane.scroll_into_view_if_needed()
    box, low, high = pane.bounding_box(), np.array(bounds[:2]), np.array(bounds[2:])
    size = np.array([box["width"], box["height"]])
    scale = (size / (high - low + 0.04 * (high - low).max())).min()
    return tuple([box["x"], box["y"]] + size / 2 + (point - (low + high) / 2) * [scale, -scale])


def town_at(tab, number, offset=(0.5, 0.5)):
    point = SIDE * (np.array(divmod(number, ACROSS))[::-1] + offset)
    return on_screen(tab, point, SIDE * np.array([0, 0, ACROSS, -(-COUNT // ACROSS)]))


def colours_at(tab, x, y, reach=2):
    picture = tab.screenshot(clip={"x": x - reach, "y": y - reach, "width": 2 * reach, "height": 2 * reach})
    return {
        tuple(pixel) for pixel in np.asarray(Image.open(io.BytesIO(picture)).convert("RGB")).reshape(-1, 3)
    }


def printed(tab):
    """The text that lies on the paper, and the pixels of its first page."""
    with PdfDocument(tab.pdf(format="A4")) as pages:
        text = "\n".join(page.get_textpage().get_text_bounded() for page in pages)
        return text, np.asarray(pages[0].render().to_pil().convert("RGB"))


def shown(tab, column=1):
    return tab.locator(f".bands table:first-child td:nth-child({column})").all_text_contents()


def test_a_table_sorts_by_value_with_gaps_last_and_returns_to_its_order(visit, report, towns):
    tab = visit(report)
    for ascending in (True, False):
        tab.get_by_role("button", name="score").click()
        assert shown(tab) == towns.sort_values("score", ascending=ascending)["place"].tolist()[:10]
    tab.get_by_role("button", name="score").click()
    assert shown(tab) == NAMES[:10]
    tab.get_by_label("Next page").click()
    assert shown(tab) == NAMES[10:20]


def test_filters_and_the_search_narrow_a_table(visit, report, towns):
    tab = visit(report)
    tab.get_by_label("Rows on a page").select_option("100")
    tab.get_by_role("button", name="Filter").click()
    tab.get_by_label("Filter type").fill("=Mining")
    for typed, query in {">= 1,200": "score >= 1200", "-900..-20": "-900 <= score <= -20"}.items():
        tab.get_by_label("Filter score").fill(typed)
        assert shown(tab) == towns.query(f"type == 'mining' and {query}")["place"].tolist()
    tab.get_by_role("button", name="Filter").click()
    for typed, name in zip(["</script", '"town"', "武汉", "서울", "evry"], AWKWARD, strict=True):
        tab.get_by_label("Search this table").fill(typed)
        assert shown(tab) == [name]
        expect(tab.locator(".pinned strong").first).to_have_text(name)


@pytest.mark.parametrize("device", [{}, PHONE])
def test_no_column_is_off_the_edge_and_each_stands_beside_the_names(visit, report, towns, device):
    tab = visit(report, **device)
    width = tab.viewport_size["width"]
    assert tab.evaluate("document.documentElement.scrollWidth") == width
    cells = (
        "cells => cells.map(cell => cell.getBoundingClientRect().right + cell.scrollWidth - cell.clientWidth)"
    )
    assert max(tab.locator("th, td").evaluate_all(cells)) <= width
    bands = [band.locator("th").all_text_contents() for band in tab.locator(".bands table").all()]
    assert {band[0] for band in bands} == {"place"}
    assert [header for band in bands for header in band[1:]] == list(towns.columns[1:])


def test_the_map_names_places_and_is_linked_both_ways(visit, report):
    tab = visit(report)
    for number in (0, 2, 355):
        tab.mouse.move(*town_at(tab, number))
        expect(tab.locator(".hovered").last).to_have_text(f"{NAMES[number]}kind: {TYPES[number % 4]}")
    assert colours_at(tab, *town_at(tab, 101)) == {tuple(bytes.fromhex(palette(4)[1][1:]))}
    tab.mouse.click(*town_at(tab, 210))
    expect(tab.locator(".chosen td").first).to_have_text("Town210")
    expect(tab.locator(".pinned").last).to_have_text("Town210people, 2020: 101,210")

    tab.get_by_role("cell", name="Town213").first.click()
    expect(tab.locator(".pinned strong").first).to_have_text("Town213")
    assert MARK in colours_at(tab, *town_at(tab, 213, (0.5, 0)))
    assert MARK not in colours_at(tab, *town_at(tab, 210, (0.5, 0)))

    tab.get_by_label("Find a place").fill("town05")
    expect(tab.locator(".offers")).to_contain_text("10 places found")
    assert MARK in colours_at(tab, *town_at(tab, 59, (0.5, 0)))
    tab.get_by_role("button", name="Town057").click()
    expect(tab.locator(".chosen td").first).to_have_text("Town057")


def test_the_search_tells_namesakes_apart(visit, tmp_path):
    page = Page("Namesakes", "A simulated lead.")
    page.table(pd.DataFrame({"place": ["Ayr", "Ayr", "Ayrton"]}, pd.Index(list("123"), name="id")))
    page.save(tmp_path / "report.html")
    tab = visit(tmp_path / "report.html")
    tab.get_by_label("Find a place").fill("ayr")
    expect(tab.locator(".offers button")).to_have_text(["Ayr [1]", "Ayr [2]", "Ayrton"])


def test_the_wheel_scrolls_the_page_and_zooms_only_with_ctrl(visit, report):
    tab = visit(report)
    scale = tab.locator(".live .scale").first
    whole = scale.get_attribute("style")
    tab.mouse.move(*town_at(tab, 150))
    tab.mouse.wheel(0, 100)
    tab.wait_for_function("scrollY >= 100")
    assert scale.get_attribute("style") == whole
    tab.keyboard.down("Control")
    tab.mouse.wheel(0, -300)
    expect(scale).not_to_have_attribute("style", whole)
    tab.get_by_role("button", name="Whole map").first.click()
    expect(scale).to_have_attribute("style", whole)


def test_on_a_phone_a_tap_names_a_place_two_fingers_zoom_and_one_scrolls(visit, report):
    tab = visit(report, **PHONE)
    x, y = town_at(tab, 150)
    session, scale = tab.context.new_cdp_session(tab), tab.locator(".live .scale").first

    def touch(fingers):
        for step in range(6):
            points = [{"x": x + dx * (2 + step), "y": y + dy * (2 + step)} for dx, dy in fingers]
            kind = "touchMove" if step else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    tab.touchscreen.tap(x, y)
    expect(tab.locator(".pinned strong").first).to_have_text("Town150")
    whole = scale.get_attribute("style")
    touch([(-15, 0), (15, 0)])
    expect(scale).not_to_have_attribute("style", whole)
    touch([(0, -20)])
    tab.wait_for_function("scrollY > 50")


def test_print_holds_every_cell_and_every_legend_whatever_is_on_the_screen(visit, report, towns):
    tab = visit(report, **PHONE)
    tab.get_by_label("Search this table").fill("Town1")
    text, first_page = printed(tab)
    cells = Counter(re.findall(r"\b1\d\d,?\d{3}\b", text.partition("All towns.")[0].replace(",", "")))
    assert cells == Counter(map(str, towns[MEASURES].to_numpy().ravel()))
    rows = Counter(re.findall(r"Town\d{3}", text))
    assert len(rows) == COUNT - len(AWKWARD)
    assert len(set(rows.values())) == 1
    assert all(name in text for name in AWKWARD[2:])
    assert all(name in text.partition("Types.")[0] for name in TYPES)
    for colour in palette(len(TYPES)):
        assert (first_page == list(bytes.fromhex(colour[1:]))).all(axis=-1).mean() > 0.02


def test_twenty_thousand_points_and_rows(visit, tmp_path):
    rng = np.random.default_rng(0)
    ids = pd.Index([f"P{number}" for number in range(20_000)], name="id")
    frame = pd.DataFrame({"place": ids, "value": rng.permutation(len(ids))}, ids)
    xy = np.vstack([rng.uniform(0, 9000, (len(ids) - 1, 2)), [10_000, 10_000]])
    page = Page("Points", "A simulated lead.")
    points = Basemap(gpd.GeoSeries(shapely.points(xy), ids, crs=32631))
    page.map(number_map(points, frame["value"], "value"), "points", "Points.")
    page.table(frame)
    page.save(tmp_path / "report.html")
    tab = visit(tmp_path / "report.html")
    tab.get_by_role("button", name="value").click()
    assert shown(tab) == frame.nsmallest(25, "value")["place"].tolist()
    tab.mouse.click(*on_screen(tab, xy[-1], points.shapes.total_bounds))
    expect(tab.locator(".chosen td").first).to_have_text("P19999")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert tab.locator(".printed tbody tr").count() == len(ids)


def test_the_map_of_buildings(visit, tmp_path):
    # Around courtyards, so that the middle of a building is not on it.
    y, x = 100 * np.array(np.divmod(np.arange(36), 6)) + [[5_400_000], [450_000]]
    shapes = shapely.box(x, y, x + 80, y + 80) - shapely.box(x + 22, y + 22, x + 58, y + 58)
    odds = np.linspace(0.9, 0.1, 36)
    columns = {"id": [f"b{n}" for n in range(36)], "split": "test", "target": 0, "p_0": 1 - odds, "p_1": odds}
    city = gpd.GeoDataFrame(columns, geometry=shapes, crs=32631)
    street, venue = shapely.LineString([(x[0], y[0] + 290), (x[5], y[0] + 290)]), (x[20] + 40, y[20] + 40)
    backdrop = gpd.GeoDataFrame(
        {"layer": ["streets", "venues"]}, geometry=[street, shapely.Point(venue)], crs=32631
    )
    page = Page("Buildings", "A simulated lead.")
    page.live_map(*building_map(city, city[1:], backdrop), "Buildings.", credit="© Somebody")
    page.save(tmp_path / "report.html")

    tab = visit(tmp_path / "report.html")
    likeliest, white = tab.locator(".likeliest button"), {(255, 255, 255)}
    assert likeliest.all_text_contents() == [f"{n}. b{n} ({odds[n]:.3f})" for n in range(1, 11)]
    tab.mouse.move(*on_screen(tab, np.array([x[3] + 10, y[3] + 70]), city.total_bounds))
    expect(tab.locator(".hovered")).to_contain_text(f"b3Probability: {odds[3]:.3f}")
    latitude, longitude = re.search(r"longitude: (.*), (.*)", tab.locator(".hovered").text_content()).groups()
    marker = gpd.GeoSeries.from_xy([float(longitude)], [float(latitude)], crs=4326).to_crs(32631)[0]
    assert shapes[3].buffer(-5).contains(marker)
    tab.mouse.move(0, 0)
    assert MARKER in colours_at(tab, *on_screen(tab, np.array(marker.coords[0]), city.total_bounds), reach=6)
    for name, point in {"venues": venue, "streets": street.centroid.coords[0]}.items():
        assert colours_at(tab, *on_screen(tab, np.array(point), city.total_bounds)) != white
        tab.get_by_label(name, exact=True).uncheck()
        assert colours_at(tab, *on_screen(tab, np.array(point), city.total_bounds)) == white

    tab.get_by_label("Zoom in").click()
    expect(likeliest.first).not_to_contain_text("b1 ")
    assert "© Somebody" in printed(tab)[0]


def test_a_sweep_links_to_its_jobs_and_back_and_each_page_to_its_files(visit, cli):
    cli("efficiency", "-m", "returns=constant,variable", "output_dir=a #1 结果")
    tab = visit(sweep := Path("a #1 结果/report.html").resolve())
    tab.locator("td a").first.click()
    tab.wait_for_url(re.compile("constant/report.html"))
    addresses = tab.locator(".own-files a").evaluate_all("links => links.map(link => link.pathname)")
    files = [Path(unquote(address)) for address in addresses]
    assert all(file.exists() and file.is_relative_to(sweep.parent) for file in files)
    assert {"efficiency.csv", "efficiency.tex", "efficiency.pdf", "efficiency.png"} <= {f.name for f in files}
    tab.get_by_role("link", name="All jobs").click()
    tab.wait_for_url(sweep.as_uri())


def test_without_javascript_every_row_is_there(visit, report):
    assert visit(report, java_script_enabled=False).locator("td:first-child:visible").count() == COUNT
