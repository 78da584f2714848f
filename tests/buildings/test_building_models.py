import json
import re
import shutil
import sqlite3
import zlib
from base64 import b64decode
from contextlib import closing
from dataclasses import replace
from xml.etree import ElementTree

import geopandas as gpd
import numpy as np
import pytest
import timm
import torch
from torch import nn

import urbanlab
from urbanlab.cli.main import run
from urbanlab.config import node
from urbanlab.data.views import Share
from urbanlab.geo.buildings.raster import BUILT
from urbanlab.geo.buildings.simulated import simulated_city
from urbanlab.models.footprint_field import net_inputs
from urbanlab.models.mobilenet import augmented
from urbanlab.nets.depthwise import HalvingDepthwise
from urbanlab.nets.mobilenet import MobileNet
from urbanlab.runs.catalogue import build_model
from urbanlab.tables.writing import read_csv

CPU = torch.device("cpu")
NAUGHTY = "</script><b>x</b>"


def saved(layers, folder):
    for name, layer in layers.items():
        layer.to_crs(4326).to_parquet(folder / f"{name}.parquet")
    return {name: folder / f"{name}.parquet" for name in layers}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder, layers = tmp_path_factory.mktemp("field"), simulated_city(side=10)
    layers["buildings"]["id"] = [f"{NAUGHTY}{n}" for n in layers["buildings"]["id"]]
    files = saved(layers, folder)
    options = [
        "model=footprint_field",
        "model.members=1",
        "model.batch_size=2",
        "model.epochs=6",
        "data.block=150",
    ]
    words = [f"data.{name}={path}" for name, path in files.items()]
    assert run(["train", "data=buildings", *options, *words, f"output_dir={folder / 'run'}"]) == 0
    return folder / "run", files


@pytest.fixture(scope="module")
def on_map(load):
    data = load()
    return data.places.view("map", data.transform), data


def test_mobilenet_has_the_layers_of_mobilenet_v1_with_a_stem_of_stride_one():
    def layers(net):
        found = [layer for layer in net.modules() if isinstance(layer, nn.Conv2d)]
        return [(layer.weight.shape, layer.stride) for layer in found]

    net = MobileNet(2, 2, features=15, hidden=[200, 200], dropout=0.5)
    (stem, _), *blocks = layers(timm.create_model("mobilenetv1_100", in_chans=2))
    assert layers(net) == [(stem, (1, 1)), *blocks]
    linear = [tuple(layer.weight.shape) for layer in net.modules() if isinstance(layer, nn.Linear)]
    assert linear == [(200, 15), (200, 200), (2, 1224)]
    assert net.trunk(torch.zeros(1, 2, 64, 64)).shape == (1, 1024, 4, 4)


def test_the_quick_depthwise_gradient_is_torchs_own():
    layer = HalvingDepthwise(6).double()
    x, slope = torch.randn(3, 6, 8, 7, dtype=torch.float64).requires_grad_(), torch.randn(3, 6, 4, 4).double()
    ours, torchs = (
        torch.autograd.grad(output, (x, layer.weight), slope)
        for output in (layer(x), nn.Conv2d.forward(layer, x))
    )
    torch.testing.assert_close(ours, torchs)


def test_the_windows_that_a_gpu_keeps_as_bits_are_those_that_are_cut(on_map):
    _, data = on_map
    view, rows = data.places.view("windows", data.transform), np.arange(20)
    view.held(packed := view.batch(rows), torch.device("meta"))
    assert packed.image.shape == (20, 2, 64, 8)
    assert torch.equal(view.completed(packed).image, view.completed(view.batch(rows)).image)


def test_augmentations_give_eight_turns_or_the_four_published_sets():
    torch.manual_seed(0)
    images = torch.arange(4.0).view(1, 1, 2, 2).repeat(400, 1, 1, 1)
    assert len(augmented(images, "turns", 0.1).unique(dim=0)) == 8
    published = augmented(images, "published", 0.1).flatten(1)
    exact = (published == published.round()).all(dim=1)
    assert published[exact].unique(dim=0).tolist() == [[0, 1, 2, 3], [1, 0, 3, 2], [1, 3, 0, 2]]
    assert 70 < (~exact).sum() < 130


@pytest.mark.parametrize(("name", "reads_attributes"), [("mobilenet64", False), ("mobilenet64_fusion", True)])
def test_the_image_models_learn_from_what_they_should(load, name, reads_attributes):
    data = load(measures=False)
    model = build_model(node("model", name), data.spec)
    (batch,) = data.places.view("windows", data.transform).scoring(data.split.train[:2], CPU)
    batch.features.requires_grad_()
    model.loss(batch).backward()
    assert all(parameter.grad.any() for parameter in model.parameters())
    assert (batch.features.grad is not None) == reads_attributes


@pytest.mark.parametrize(("angle", "mirror"), [(0.0, 1), (0.7, 1), (2.5, -1)])
def test_a_turned_scene_keeps_buildings_under_their_points(on_map, angle, mirror):
    scenes = on_map[0].scenes
    scene = scenes.turned(np.rint(scenes.places.mean(axis=0)).astype(int), angle, mirror)
    inside = ((scene.points > 0) & (scene.points < 128)).all(axis=-1)
    column, row = scene.points[inside].astype(int).T
    assert scene.pixels[..., BUILT].mean() > 0.3
    assert scene.pixels[row, column, BUILT].mean() < 0.1


def test_quarter_turns_keep_each_point_in_its_cell(on_map):
    batch = next(iter(on_map[0].scoring(np.arange(50), CPU)))
    side = batch.image.shape[1]
    marks = torch.randint(255, (1, side // 4, side // 4), dtype=torch.uint8)
    batch.image[..., 3] = marks.repeat_interleave(4, 1).repeat_interleave(4, 2)
    under = [land.flatten()[cells] for _, land, cells, *_ in (net_inputs(batch, turn) for turn in range(4))]
    assert all(torch.equal(under[0], other) for other in under[1:])


def test_only_training_buildings_give_a_loss_and_devices_share_the_scenes(on_map):
    view, data = on_map
    whole, *shares = (
        next(iter(view.training(data.split.train, 4, Share(0, lambda: 0, CPU, *part))))
        for part in [(0, 1), (0, 2), (1, 2)]
    )
    assert len(whole.features) > len(whole.row) > 0
    assert np.isin(whole.row, data.split.train).all()
    assert sorted(whole.row.tolist()) == sorted(row for share in shares for row in share.row.tolist())


def test_a_score_depends_on_the_neighbours_but_not_on_which_are_asked_for(on_map):
    view, data = on_map
    torch.manual_seed(0)
    model = build_model(node("model", "footprint_field") | {"scaling": "log"}, data.spec).eval()

    def score(rows, change=lambda batch: batch):
        batch = next(batch for batch in view.scoring(np.array(rows), CPU) if 100 in batch.row)
        with torch.no_grad():
            return model(change(batch))[batch.row == 100]

    def other_neighbours(batch):
        return replace(batch, features=torch.cat([batch.features[:1], batch.features[1:] + 3]))

    assert torch.allclose(score([100]), score(range(60, 160)), atol=1e-6)
    assert not torch.allclose(score([100]), score([100], other_neighbours), atol=1e-6)


def test_the_field_learns_and_its_threshold_comes_from_validation_blocks(trained):
    metrics, rows = (
        json.loads((trained[0] / "metrics.json").read_text()),
        read_csv(trained[0] / "predictions.csv"),
    )
    assert metrics["test"]["roc_auc"] > 0.7
    val = rows[rows["split"] == "val"]
    truth = val["target"] == "1"

    def f1(threshold):
        flagged = val["p_1"] >= threshold
        return 2 * (flagged & truth).sum() / (flagged.sum() + truth.sum())

    assert f1(metrics["threshold"] - 1e-7) == pytest.approx(max(map(f1, val["p_1"])))


def test_the_geopackage_holds_the_predictions_on_the_users_footprints(trained):
    folder, files = trained
    layer, given = (
        gpd.read_file(folder / "predictions.gpkg", layer="buildings"),
        gpd.read_parquet(files["buildings"]),
    )
    assert layer.crs == given.crs
    assert layer["id"].tolist() == given["id"].tolist()
    assert np.allclose(layer.bounds, given.bounds, atol=1e-9, rtol=0)
    assert np.allclose(layer["p_1"], read_csv(folder / "predictions.csv")["p_1"], atol=1e-5)
    with closing(sqlite3.connect(folder / "predictions.gpkg")) as package:
        assert package.execute("SELECT geometry_type_name FROM gpkg_geometry_columns").fetchall() == [
            ("MULTIPOLYGON",)
        ]
        (style,) = package.execute("SELECT styleQML FROM layer_styles WHERE useAsDefault").fetchone()
    renderer = ElementTree.fromstring(style).find("renderer-v2")
    assert renderer.get("attr") == "p_1"
    assert len(renderer.find("ranges")) == len(renderer.find("symbols")) == 6
    assert np.allclose(layer["area"], given.to_crs(32631).area)


def test_the_report_keeps_text_as_text_and_maps_every_building(trained):
    page, rows = (trained[0] / "report.html").read_text(), read_csv(trained[0] / "predictions.csv")
    assert NAUGHTY not in page
    layer, city = (
        json.loads(re.search(pattern + "(.*?)</script>", page)[1])
        for pattern in ('class="layer">', 'data-layer="0"><script[^>]*>')
    )
    assert json.loads(zlib.decompress(b64decode(layer["ids"]))) == rows["id"].tolist()
    values, ranked = (zlib.decompress(b64decode(city["views"][0][name])) for name in ("values", "ranked"))
    assert np.array(json.loads(values), float) == pytest.approx(rows["p_1"], abs=6e-4)
    ranked = [1, 256] @ np.frombuffer(ranked, np.uint8).reshape(4, -1)[:2] // 2
    unseen = rows[(rows["target"] == "0") & rows["split"].isin(["test", "unused"])]
    assert ranked[0] == unseen["p_1"].idxmax()
    assert set(ranked) == set(unseen.index)
    assert list(city["backdrop"]) == ["venues"]


def test_a_moved_run_predicts_its_own_city_as_in_training(trained, cli, tmp_path):
    folder, files = trained
    shutil.copytree(folder, tmp_path / "moved")
    layers = [f"input={files['buildings']}", f"stations={files['stations']}", f"landuse={files['landuse']}"]
    cli("predict", "run=moved", *layers, "output=again.csv")
    again, first = read_csv(tmp_path / "again.csv"), read_csv(folder / "predictions.csv")
    assert again["p_1"].to_numpy() == pytest.approx(first["p_1"], abs=1e-5)
    (tmp_path / "again.csv").unlink()
    assert (
        "again.gpkg already exists"
        in cli("predict", "run=moved", *layers, "output=again.csv", fails=True).output
    )


def test_another_city_with_no_heights(trained, town, cli, tmp_path):
    files = saved(town | {"buildings": town["buildings"].drop(columns="height")}, tmp_path)
    words = ["predict", f"run={trained[0]}", f"input={files['buildings']}", f"landuse={files['landuse']}"]
    assert "needs stations=" in cli(*words, fails=True).output
    assert "lacks height" in cli(*words, f"stations={files['stations']}", "output=new.csv").output
    layer = gpd.read_file(tmp_path / "new.gpkg", layer="buildings")
    has_venue = layer.index.isin(layer.sjoin(town["venues"].to_crs(4326)).index)
    assert layer["p_1"][has_venue].mean() > 1.3 * layer["p_1"][~has_venue].mean()


def test_the_built_in_city_says_that_it_is_simulated(cli, tmp_path):
    cli("train", "experiment=yang2023/logistic", "model.steps=20", "output_dir=run")
    assert json.loads((tmp_path / "run/metrics.json").read_text())["source"] == "simulated"
    assert (
        gpd.read_file(tmp_path / "run/predictions.gpkg", layer="buildings")["note"]
        .str.contains("simulated")
        .all()
    )
    assert "simulated" in (tmp_path / "run/windows.svg").read_text()


def test_explain_names_the_attributes_that_moved_each_building(trained, town):
    layers = {name: town[name] for name in ("stations", "landuse")}
    found = urbanlab.predict(trained[0], town["buildings"], explain=2, **layers)
    assert {*found["driver_1"], *found["driver_2"]} <= set(
        read_csv(trained[0] / "importance.csv")["indicator"]
    )
    assert (found["effect_1"].abs() >= found["effect_2"].abs()).all()
    # The simulated venues favour stations.
    by_station = found["driver_1"] == "station_distance"
    distance = town["buildings"].distance(town["stations"].union_all())[by_station]
    assert found["effect_1"][by_station].corr(distance) < -0.3
