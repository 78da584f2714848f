import functools
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest

from urbanlab.core.files import read_json
from urbanlab.tables.examples.panels import simulate_panel
from urbanlab.tables.xu2023 import files
from urbanlab.tables.xu2023.rows import read_published

COUNTY_FILES = [name for pair in files.layout("county", 10).values() for name in pair]


class Mirror(SimpleHTTPRequestHandler):
    def copyfile(self, source, output):
        output.write(self.server.spoil(source.read()))

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(tmp_path, monkeypatch):
    monkeypatch.setenv("URBANLAB_CACHE", str(tmp_path / "cache"))
    servers = []

    def start(folder, spoil=bytes):
        server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Mirror, directory=folder))
        server.spoil = spoil
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Made-up files under the published names, with their own blob ids."""
    for name in COUNTY_FILES:
        (tmp_path / "remote" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "remote" / name).write_bytes(b"hello world\n")
        monkeypatch.setitem(files.BLOBS, name, "3b18e512dba79e4c8300dd08aeb37f8e728b8dad")  # git hash-object
    return tmp_path / "remote"


def test_files_are_downloaded_once(cli, serve, stand_in, tmp_path):
    assert "Downloading" in cli("fetch", "dataset=county10", f"url={serve(stand_in)}").output
    assert (tmp_path / "cache/xu2023" / COUNTY_FILES[0]).read_bytes() == b"hello world\n"
    assert "Downloading" not in cli("fetch", "dataset=county10", f"url={serve(tmp_path)}").output


@pytest.mark.parametrize(("spoil", "cause"), [(lambda body: body[:5], "failed"), (bytes.upper, "corrupt")])
def test_a_cut_off_or_corrupt_download_leaves_nothing(cli, serve, stand_in, tmp_path, spoil, cause):
    assert cause in cli("fetch", "dataset=county10", f"url={serve(stand_in, spoil)}", fails=True).output
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_failed_download_is_never_a_switch_to_other_data(cli, serve, tmp_path):
    output = cli(
        "train", "data=county10", "data.source=xu2023", f"data.url={serve(tmp_path)}", fails=True
    ).output
    assert "404" in output
    assert not list(tmp_path.glob("outputs/*"))


def test_the_real_files_pass_and_give_the_tidy_counties(serve, real_data):
    root = files.fetch("county", 10, url=serve(real_data / "xu2023/published"))
    dataset, tidy = read_published("county", 10, root, False), pd.read_csv(real_data / "xu2023/counties.csv")
    assert list(dataset.ids) == list(tidy["county"])
    assert list(dataset.target.codes) == list(tidy["level10"])
    np.testing.assert_allclose(dataset.indicators, tidy.filter(regex=r"^f\d"), atol=1e-8)


def test_the_published_protocol_prints_its_leak(cli, real_data, tmp_path):
    root = real_data / "xu2023/published"
    cut_short = "trainer.max_epochs=1", "model=logistic"
    output = cli(
        "train",
        "data=county10",
        "data.source=xu2023",
        f"data.root={root}",
        "split=paper",
        *cut_short,
        "output_dir=run",
    ).output
    sides = {
        side: pd.read_csv(root / labels).iloc[:, 0].str[3:].astype(int) % 2076
        for side, (_, labels) in files.layout("county", 10).items()
    }
    share = sides["test"].isin(sides["train"]).mean()
    assert read_json(tmp_path / "run/metrics.json")["leak"]["twin"] == pytest.approx(share)
    assert f"{share:.1%} have their mirror twin" in output


def test_cities_load_from_the_real_labels_with_generated_features(real_data, tmp_path):
    originals = np.pad(
        np.random.default_rng(0).integers(0, 9, (2264, 1008)), ((0, 0), (0, 16)), constant_values=-1
    )
    samples = np.vstack([originals, originals[:, ::-1]])
    for features, labels in files.layout("city", 10).values():
        (tmp_path / labels).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(real_data / "xu2023/published" / labels, tmp_path / labels)
        names = pd.read_csv(tmp_path / labels).iloc[:, 0]
        pd.DataFrame(samples[names.str[2:].astype(int) - 1].T, columns=names).to_csv(tmp_path / features)
    dataset = read_published("city", 10, tmp_path, with_twins=False)
    assert dataset.target.counts(dataset.usable) == (1209, 654, 199, 97, 54, 21, 12, 6, 2, 10)
    np.testing.assert_array_equal(dataset.indicators, originals[:, :1008])
    assert (len(set(dataset.ids)), len(set(dataset.time))) == (283, 8)
    assert "differ from the published" in dataset.notice


def test_the_simulated_panel_has_the_published_shape_and_lasting_skewed_cities():
    panel = simulate_panel("city", 10)
    assert panel.indicators.shape == (283 * 8, 1008)
    assert panel.target.counts(panel.usable) == (1209, 654, 199, 97, 54, 21, 12, 6, 2, 10)
    assert panel.indicators.skew().median() > 2
    assert np.corrcoef(panel.target.codes[:283], panel.target.codes[283:566])[0, 1] > 0.9
    assert panel.digest == simulate_panel("city", 10).digest
