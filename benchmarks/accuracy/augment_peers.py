"""Our generator beside CTGAN and TVAE.

GAN-train is the accuracy, on the test fold of the real counties in ten levels, of CNNCustom trained on
unfiltered draws alone, as many as the training rows. Each figure is a mean over five folds and three seeds,
with the least and the greatest. The peers have their defaults, and `dcgan` those of `augment`. All see the
same log-scaled indicators, and their rows are moved to possible values alike. Seconds are the fit's CPU time,
on one thread. The peers are from `ctgan` 0.12.1, in the Python that `URBANLAB_PEERS` names.
"""

import os
import subprocess
import time
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import torch

from benchmarks.harness import ROOT, UnavailableError
from benchmarks.inputs.augment_runs import FOLDS, KEPT, SEEDS, stages_of
from urbanlab.core.files import read_json, write_json
from urbanlab.runs.extras.generator import generate
from urbanlab.runs.fitting.fit import fit_split
from urbanlab.runs.job import TrainerOptions
from urbanlab.studies.augment.mixed import mixed
from urbanlab.studies.augment.rows import Rows, gaussian, predicted
from urbanlab.studies.augment.stages import Stages
from urbanlab.tables.features.decoding import decode

PEERS = ("CTGAN", "TVAE")


def theirs(peer: str, stages: Stages) -> tuple[Rows, float]:
    if "URBANLAB_PEERS" not in os.environ:
        raise UnavailableError("it needs URBANLAB_PEERS, a Python that has the peers")
    folder, generator, real = stages.folder, stages.generator, stages.training
    features = pd.DataFrame(generator.transform(real.indicators)).add_prefix("x")
    features.assign(y=real.target).to_csv(folder / "train.csv", index=False)
    script = ROOT / "benchmarks/inputs/generator_peers.py"
    command = os.environ["URBANLAB_PEERS"], script, peer, folder, str(stages.job.seed)
    alone = os.environ | {"OMP_NUM_THREADS": "1", "LOKY_MAX_CPU_COUNT": "1"}
    seconds = float(subprocess.check_output(command, cwd=folder, env=alone).split()[-1])
    drawn = pd.read_csv(folder / "drawn.csv")
    codes = drawn.pop("y").to_numpy()
    return Rows(decode(drawn.to_numpy(), generator.transform, generator.domains), codes), seconds


def trial(fold: int, seed: int) -> list[dict]:
    if (path := KEPT / f"peers-{fold}-{seed}.json").exists():
        return read_json(path)["results"]
    torch.set_num_threads(1)
    stages, results = stages_of("counties", None, fold, seed), []
    with TemporaryDirectory() as folder:
        job, stages.folder = stages.job, Path(folder)
        stages.job = replace(job, trainer=TrainerOptions(accelerator="cpu"))
        start, generator = time.process_time(), stages.generator
        seconds, real, test = time.process_time() - start, stages.training, stages.real(stages.held_out)
        made = {
            "dcgan": (Rows(*generate(generator, real.target, seed)), seconds),
            **{peer: theirs(peer, stages) for peer in PEERS},
            "A Gaussian": (gaussian(real, generator, real.target, seed), None),
        }
        for name, (rows, cost) in made.items():
            data = mixed(stages.data, rows, generator.transform, real=False)
            said = predicted(test.outputs_of(fit_split(data, job, stages.folder / name)))
            results.append({"Rows from": name, "GAN-train": (said == test.target).mean(), "Seconds": cost})
    write_json({"results": results}, path)
    return results


def measure() -> pd.DataFrame:
    trials = pd.DataFrame(row for fold, seed in product(FOLDS, SEEDS) for row in trial(fold, seed))
    grouped = trials.groupby("Rows from", sort=False)
    found = grouped["GAN-train"].agg(**{"GAN-train": "mean", "Least": "min", "Greatest": "max"})
    seconds = grouped["Seconds"].mean().map("{:.1f}".format, na_action="ignore")
    return found.assign(Seconds=seconds).reset_index()
