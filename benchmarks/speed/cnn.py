"""The peer is the same network in stock layers, in a plain fp32 PyTorch loop. The published recipe is 1,250
epochs over a fold's 3,320 mirrored rows in batches of 1,024; its time is extrapolated from the quickest of
three such epochs, with no start-up. Ours is the whole command on four folds, which fits twice and writes the
report. Steps are timed on simulated data, ours through Lightning over a whole short run. CNNCustom's peer has
the published dropout and batch size. MobileNet's has our batch of 32, and gets its windows ready cut.
"""

from collections.abc import Iterator
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.harness import Timing, real_data, run_anew
from benchmarks.inputs.our_training import our_rate, simulated
from benchmarks.inputs.plain_training import plain_cnn, plain_mobilenet, plain_rate
from urbanlab.runs.fitting.hardware import has_fast_bf16

ROWS = 10_000


def on_counties() -> Timing:
    with TemporaryDirectory() as folder:
        counties = pd.read_csv(real_data() / "xu2023/counties.csv")
        counties.query("fold != 0").to_csv(f"{folder}/t.csv", index=False)
        data = "data=table", f"data.path={folder}/t.csv", "data.target=level10", "data.drop=[level5,fold]"
        cost = run_anew("train", "model=cnn_custom", *data, "split=all", "trainer.accelerator=cpu")
    published = 1250 * 3320 / plain_rate(plain_cnn(7), [(1, 7, 7)], 1024, 3)
    return Timing.of(
        "`train split=all`, real counties", cost, "The published recipe, extrapolated", published
    )


def measure() -> Iterator[Timing]:
    yield on_counties()
    cities, buildings = simulated("city10"), simulated("buildings")
    features = buildings.spec.features
    peers = {
        "cnn_custom": (cities, 3, plain_rate(plain_cnn(32), [(1, 32, 32)], 1024, 1)),
        "mobilenet64_fusion": (
            buildings,
            1,
            plain_rate(plain_mobilenet(features), [(2, 64, 64), (features,)], 32, 3),
        ),
    }
    for model, (data, epochs, plain) in peers.items():
        for bf16 in {False, has_fast_bf16("cpu")}:
            task = f"Training `{model}` on {ROWS:,} rows, {'bf16' if bf16 else 'fp32'}"
            yield Timing(
                task, ROWS / our_rate(data, model, epochs, bf16=bf16), None, "Plain loop", ROWS / plain
            )
    demo = run_anew("train", "model=cnn_custom", "data=city10", "-m", "seed=1,2,3")
    yield Timing.of("`make demo`, simulated", demo)
