"""Twenty kills at random moments.

A job on the simulated counties gets SIGKILL at a random moment after it has claimed its folder, and is
resumed, perhaps to be killed again. After each kill, every file in the folder must open. A finished run is
the same if its predictions and fitted state equal an unbroken run's, byte for byte.
"""

import json
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import yaml

from urbanlab.core.files import PARTIAL
from urbanlab.predictors.tensors import load_tensors

KILLS = 20
JOB = "model=cnn_custom", "data=county10", "split=all", "model.dropout=0.2", "model.steps=50"
OPENERS = {
    ".json": lambda path: json.loads(path.read_bytes()),
    ".yaml": lambda path: yaml.safe_load(path.read_bytes())["hashes"],
    ".csv": lambda path: path.read_text().endswith('xu2023."\n'),
    ".pt": load_tensors,
    ".ckpt": load_tensors,
}


def started(folder: Path) -> subprocess.Popen:
    """The job, once it has got past Python's start-up and has said what it read."""
    words = [f"resume={folder}"] if folder.exists() else [*JOB, f"output_dir={folder}"]
    job = subprocess.Popen([sys.executable, "-u", "-m", "urbanlab", "train", *words], stdout=subprocess.PIPE)
    job.stdout.readline()
    return job


def opens(path: Path) -> bool:
    try:
        return OPENERS[path.suffix](path) is not False
    except Exception:
        return False


def result(folder: Path) -> list[bytes]:
    return [
        (folder / name).read_bytes() for name in ("predictions.csv", "model/fitted.json", "predictor.json")
    ]


def measure() -> pd.DataFrame:
    rng, kills, corrupt, folders = random.Random(0), 0, 0, []
    with TemporaryDirectory() as scratch:
        whole = started(Path(scratch, "whole"))
        start = time.perf_counter()
        whole.communicate()
        duration = time.perf_counter() - start
        while kills < KILLS:
            folders.append(folder := Path(scratch, str(len(folders))))
            while not (folder / "FINISHED").exists():
                job = started(folder)
                try:
                    job.communicate(timeout=rng.uniform(0, duration / 2) if kills < KILLS else None)
                    assert job.returncode == 0
                except subprocess.TimeoutExpired:
                    job.kill()
                    job.communicate()
                    kills += 1
                    files = (
                        path
                        for path in folder.rglob("*")
                        if path.suffix in OPENERS and not path.name.startswith(PARTIAL)
                    )
                    corrupt += not all(map(opens, files))
        different = sum(result(folder) != result(Path(scratch, "whole")) for folder in folders)
    return pd.DataFrame(
        [{"Kills": kills, "Runs": len(folders), "Corrupt folders": corrupt, "Different results": different}]
    )
