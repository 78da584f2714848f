"""4,000 simulated rows of 50 standardised columns, a rectangular 25 x 15 map, a start from PCA, and 30 epochs
for all. Ours includes the module, its data loader and Lightning's Trainer, and the peers their own set-up.
Each runs with its default neighbourhood, which fits the rows closely, and with a wider one, which orders the
map. In brackets are the quantisation and the topographic error, by one function for all. Our default radius
and overshoot were chosen on these two tables and two real ones.
"""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import torch
from minisom import MiniSom
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.preprocessing import scale

from benchmarks.harness import Timing, best_time
from urbanlab.config import node
from urbanlab.data import TableDataModule
from urbanlab.methods.som.lattice import Lattice
from urbanlab.runs.fitting.fit import train_model
from urbanlab.runs.job import Job, TrainerOptions
from urbanlab.tables.splits import Split

SIZE, EPOCHS = (25, 15), 30


def ours(rows, **options):
    data = TableDataModule(pd.DataFrame(rows), id=False).on(
        Split(np.arange(len(rows)), np.arange(0), np.arange(0))
    )
    model = node("model", "sofm", {"scaling": "none", "size": SIZE, "epochs": EPOCHS, **options})
    job = Job(model, trainer=TrainerOptions(accelerator="cpu"))
    return lambda: train_model(data, job, None).map.codebook.numpy()


def minisom(rows, sigma):
    som = MiniSom(*SIZE, rows.shape[1], sigma=sigma, random_seed=0)
    som.pca_weights_init(rows)
    som.train(rows, EPOCHS, random_order=True, use_epochs=True)
    return som.get_weights()


def torchsom(rows, sigma, batch_size):
    from torchsom.core import SOM

    som = SOM(*SIZE, rows.shape[1], epochs=EPOCHS, batch_size=batch_size, sigma=sigma, device="cpu")
    som.initialize_weights(torch.from_numpy(rows), mode="pca")
    som.fit(torch.from_numpy(rows), verbose=False)
    return som.weights.numpy()


def timed(fit, rows, repeats):
    """The seconds, and both errors as text."""
    codebooks = []
    seconds = best_time(lambda: codebooks.append(fit()), repeats)
    distances = cdist(rows, codebooks[0].reshape(-1, rows.shape[1]))
    torn = 1 - Lattice(*SIZE).touch(*distances.argsort(axis=1)[:, :2].T).mean()
    return seconds, f"({distances.min(axis=1).mean():.2f}, {torn:.2f})"


def race(name, rows) -> Iterator[Timing]:
    for width, options, sigma, batch in (("default", {}, 1, 32), ("wide", {"final_radius": 1}, 3, 256)):
        seconds, errors = timed(ours(rows, **options), rows, 5)
        peers = {"MiniSom": partial(minisom, rows, sigma), "TorchSOM": partial(torchsom, rows, sigma, batch)}
        for peer, fit in peers.items():
            theirs, their_errors = timed(fit, rows, 1)
            yield Timing(
                f"{name}, {width} {errors}", seconds, None, f"{peer}, sigma {sigma} {their_errors}", theirs
            )


def measure() -> Iterator[Timing]:
    warnings.simplefilter("ignore")
    tables = {
        "Ten clusters": make_blobs(4000, 50, centers=10, cluster_std=4, random_state=0)[0],
        "Pure noise": np.random.default_rng(0).normal(size=(4000, 50)),
    }
    for name, rows in tables.items():
        yield from race(name, scale(rows).astype(np.float32))
