"""The real client, offline or against a server on loopback that is down."""

import json
import os
import struct
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest.mock import patch

import pytest
import wandb
import yaml
from wandb.proto.wandb_internal_pb2 import Record
from wandb.sdk.launch.sweeps.utils import create_sweep_command_args

from urbanlab.config import node
from urbanlab.config.sources import CONF
from urbanlab.core.files import read_json


class Down(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests += 1
        self.send_error(503)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Down) as server:
        server.requests = 0
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def urbanlab(cli, tmp_path, server):
    """The command, for a user who has no login."""

    def command(*words, **variables):
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("WANDB", "NETRC"))}
        own = {"HOME": str(tmp_path), "WANDB_BASE_URL": f"http://127.0.0.1:{server.server_port}"}
        with patch.dict(os.environ, kept | own | variables, clear=True):
            try:
                return cli(*words).output
            finally:
                # It reads the environment once.
                wandb.teardown()

    return command


def read_run(folder):
    """A run file is a LevelDB log: pieces of records in blocks of 32 kB, after a 7-byte header."""
    (path,) = Path(folder).glob("wandb/offline-run-*/*.wandb")
    data, at, pending, records = path.read_bytes(), 7, b"", []
    while at + 7 <= len(data):
        _, length, kind = struct.unpack_from("<IHB", data, at)
        pending, at = pending + data[at + 7 : at + 7 + length], at + 7 + length
        if kind in (1, 4):
            records, pending = [*records, Record.FromString(pending)], b""
        at += -at % 2**15 if -at % 2**15 < 7 else 0
    logged = {}
    for item in (item for record in records for item in record.history.item):
        logged.setdefault(item.key or item.nested_key[0], []).append(json.loads(item.value_json))
    return next(record.run for record in records if record.HasField("run")), logged


def test_each_job_is_one_offline_run_in_the_sweeps_group_without_the_users_rows(
    urbanlab, quick, server, tmp_path
):
    output = urbanlab(*quick, "logger=wandb", "-m", "seed=1,2", "output_dir=sweep", WANDB_RUN_ID="agent")
    assert output.count("wandb sync") == 2
    assert "you are not logged in" in output
    (first, logged), (second, _) = (read_run(tmp_path / f"sweep/seed-{seed}") for seed in (1, 2))
    assert first.run_id != second.run_id
    assert first.run_group == second.run_group == "sweep"
    assert {item.key: item.value_json for item in second.config.update}["seed"] == "2"
    assert logged["test/accuracy"] == [read_json(tmp_path / "sweep/seed-1/metrics.json")["test"]["accuracy"]]
    assert len(logged["model/train_loss"]) == 30
    assert "figures/confusion" in logged
    assert not any(
        b"Town 1" in path.read_bytes() for path in tmp_path.glob("sweep/*/wandb/**/*") if path.is_file()
    )
    assert server.requests == 0


def test_a_server_that_is_down_means_offline_and_rows_go_only_on_request(urbanlab, quick, server, tmp_path):
    options = "logger=wandb", "logger.upload_rows=true", "output_dir=run"
    output = urbanlab(*quick, *options, WANDB_API_KEY="0" * 40, WANDB_INIT_TIMEOUT="1")
    assert all(part in output for part in ("W&B cannot log online", "wandb sync"))
    assert server.requests > 0
    assert "predictions" in read_run(tmp_path / "run")[1]


@pytest.mark.parametrize("name", ["baselines", "bayes"])
def test_a_sweep_file_reaches_our_entry_point_and_its_metric_is_logged(name, urbanlab, on_towns, tmp_path):
    sweep = yaml.safe_load((CONF / "wandb" / f"{name}.yaml").read_text())
    chosen = {
        key: {"value": space.get("values", [space.get("min")])[-1]}
        for key, space in sweep["parameters"].items()
    }
    program, *fixed, macro = sweep["command"]
    arguments = create_sweep_command_args({"args": chosen})[macro.strip("${}")]
    assert program == sweep["program"] == "urbanlab"
    assert sweep["project"] == node("logger", "wandb")["project"]
    urbanlab(*fixed, *arguments, *on_towns, "trainer.max_steps=1", "output_dir=run")
    assert sweep["metric"]["name"] in read_run(tmp_path / "run")[1]
