"""Training a self-organising map.

4,000 simulated rows of 50 standardised columns, a rectangular 25 x 15 map, a start from PCA, and 30 epochs
for all. Our times include the module, its data loader and Lightning's Trainer, and the peers' include their
own set-up. Each library runs with its default neighbourhood, which fits the rows closely, and with a wider
one, which orders the map. One function scores every codebook. Our default radius and overshoot were chosen
on these two tables and two real ones.
"""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from minisom import MiniSom
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.preprocessing import scale

from benchmarks.harness import best_time
from urbanlab.core.settings import defaults
from urbanlab.methods.som.lattice import Lattice
from urbanlab.runs.catalogue import build_data, build_model
from urbanlab.runs.fitting.trainer import run_trainer
from urbanlab.tables.splits import Split

SIZE, EPOCHS = (25, 15), 30


def ours(rows, **options):
    source = {"name": "table", "path": pd.DataFrame(rows), "id": False}
    data = build_data(source, defaults("split", "all"))
    split = Split(np.arange(len(rows)), np.arange(0), np.arange(0))
    data.use(data.fit_transform(split, "none"), "table")
    spec, trainer = data.train_on(split), defaults("trainer", "default") | {"accelerator": "cpu"}

    def fit():
        model = build_model({"name": "sofm", "size": SIZE, "epochs": EPOCHS, **options}, spec)
        data.batch_size = model.batch_size
        with tempfile.TemporaryDirectory() as folder:
            run_trainer(model, data, trainer, [], None, Path(folder) / "last.ckpt")
        return model.map.codebook.numpy()

    return fit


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


def race(rows):
    fits = {
        "SOFMModule": (ours(rows), 5),
        "SOFMModule, final_radius 1": (ours(rows, final_radius=1), 5),
        "MiniSom, sigma 1": (lambda: minisom(rows, 1), 1),
        "MiniSom, sigma 3": (lambda: minisom(rows, 3), 1),
        "TorchSOM, sigma 1, batch 32": (lambda: torchsom(rows, 1, 32), 1),
        "TorchSOM, sigma 3, batch 256": (lambda: torchsom(rows, 3, 256), 2),
    }
    results = []
    for name, (fit, repeats) in fits.items():
        codebooks = []
        seconds = best_time(lambda fit=fit, codebooks=codebooks: codebooks.append(fit()), repeats)
        distances = cdist(rows, codebooks[0].reshape(-1, rows.shape[1]))
        nearest = distances.argsort(axis=1)[:, :2].T
        results.append(
            {
                "library": name,
                "seconds": seconds,
                "times ours": seconds / results[0]["seconds"] if results else 1.0,
                "quantisation error": distances.min(axis=1).mean(),
                "topographic error": 1 - Lattice(*SIZE).touch(*nearest).mean(),
            }
        )
    return results


def measure() -> pd.DataFrame:
    warnings.simplefilter("ignore")
    tables = {
        "ten clusters": make_blobs(4000, 50, centers=10, cluster_std=4, random_state=0)[0],
        "pure noise": np.random.default_rng(0).normal(size=(4000, 50)),
    }
    return pd.DataFrame(
        {"simulated rows": name} | result
        for name, rows in tables.items()
        for result in race(scale(rows).astype(np.float32))
    )
