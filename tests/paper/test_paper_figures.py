import io

import matplotlib as mpl
import numpy as np
import pypdfium2
import pytest
from PIL import Image
from pypdf import PdfReader

from urbanlab.reports.figures.saving import save_figures
from urbanlab.reports.figures.style import new_figure

NAMES = [
    "乌鲁木齐市和克拉玛依市",
    "서울특별시",
    "さいたま市",
    "US$ 5 to $6",
    r"$\frac{a$",
    "CO₂ μg ≥ 5",
    "<b>&",
]


def bars():
    figure = new_figure(4, 3)
    figure.add_subplot().barh(NAMES, range(1, len(NAMES) + 1), label="人均地区生产总值")
    figure.legend(loc="outside right center")
    return figure


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    save_figures({"bars": bars()}, folder, "These are simulated.")
    return folder


def test_the_pdf_is_vector_with_its_text_and_fonts_inside(folder):
    (page,) = PdfReader(folder / "bars.pdf").pages
    assert (page.mediabox.width, page.mediabox.height) == (4 * 72, 3 * 72)
    assert not page.images
    assert all(name in page.extract_text() for name in [*NAMES, "These are simulated."])
    fonts = [font["/DescendantFonts"][0]["/FontDescriptor"] for font in page["/Resources"]["/Font"].values()]
    assert all({"/FontFile2", "/FontFile3"} & set(font) for font in fonts)
    names = {font["/FontName"].split("+")[1].split("-")[0] for font in fonts}
    assert names == {"DejaVuSans", "NotoSansCJKsc", "NotoSansCJKkr", "NotoSansCJKjp"}
    assert (folder / "bars.pdf").stat().st_size < 60_000


def test_the_png_is_the_pdf_at_300_dpi_and_no_label_is_cut_off(folder):
    picture = Image.open(folder / "bars.png")
    assert picture.size == (1200, 900)
    assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    pixels = np.asarray(picture)
    with pypdfium2.PdfDocument(folder / "bars.pdf") as document:
        expected = document[0].render(scale=300 / 72 - 1e-6).to_pil()
    assert np.array_equal(pixels, expected)
    assert all((edge == 255).all() for edge in (pixels[:3], pixels[-3:], pixels[:, :3], pixels[:, -3:]))


def test_each_chinese_and_korean_character_has_its_own_shape(tmp_path):
    figures = {}
    for sign in "北京서울":
        figures[sign] = new_figure(0.5, 0.5)
        figures[sign].set_layout_engine("none")
        figures[sign].text(0.3, 0.3, sign)
    save_figures(figures, tmp_path)
    assert len({(tmp_path / f"{sign}.png").read_bytes() for sign in figures}) == 4


def test_a_users_settings_change_no_figure_and_are_left_as_they_were(folder, tmp_path):
    own = {"font.family": ["serif"], "text.usetex": True, "axes.facecolor": "black", "text.parse_math": True}
    with mpl.rc_context(own):
        save_figures({"bars": bars()}, tmp_path, "These are simulated.")
        assert {name: mpl.rcParams[name] for name in own} == own
    for name in ("bars.pdf", "bars.png"):
        assert (tmp_path / name).read_bytes() == (folder / name).read_bytes()


def test_very_many_points_become_a_picture_of_300_dpi_under_live_text(tmp_path):
    figure = new_figure(4, 3)
    axes = figure.add_subplot(xlabel="east", xlim=(0, 1), ylim=(0, 1))
    axes.scatter(*np.random.default_rng(0).random((2, 20_000)), s=1, linewidths=0, rasterized=True)
    save_figures({"points": figure}, tmp_path)
    (page,) = PdfReader(tmp_path / "points.pdf").pages
    (layer,) = page.images
    assert Image.open(io.BytesIO(layer.data)).width == pytest.approx(1200 * axes.get_position().width, abs=4)
    assert "east" in page.extract_text()


def test_a_layer_as_a_picture_lies_where_its_outlines_would(tmp_path):
    figures = {name: new_figure(2, 1.5) for name in ("outlines", "picture")}
    for name, figure in figures.items():
        figure.add_subplot(ylim=(0, 2)).fill([0, 1, 0], [0, 0.2, 1], rasterized=name == "picture")
    save_figures(figures, tmp_path)
    outlines, picture = (np.asarray(Image.open(tmp_path / f"{name}.png"), float) for name in figures)
    assert (np.abs(outlines - picture) > 128).mean() < 0.003


def test_a_script_that_the_fonts_lack_is_named(tmp_path, caplog):
    figure = new_figure(2, 1)
    figure.add_subplot(title="กทม")
    save_figures({"thai": figure}, tmp_path)
    assert "กทม" in caplog.text
