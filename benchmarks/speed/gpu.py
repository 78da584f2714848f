"""Training on simulated data, against the same network, dropout and batch size in a plain fp32 PyTorch loop:
with a DataLoader, and with its batches on the GPU already. Ours is a whole run of a few seconds through
Lightning, after a short one that starts the GPU's libraries. It includes recording the CUDA graphs, and for
MobileNet turning the windows. The plain loop's is its quickest epoch.
"""

from collections.abc import Iterator

import torch

from benchmarks.harness import Timing, UnavailableError
from benchmarks.inputs.our_training import our_rate, simulated
from benchmarks.inputs.plain_training import plain_cnn, plain_mobilenet, plain_rate

ROWS = 1_000_000


def timings(task: str, peer: tuple, data, model: str, epochs: int, **options) -> Iterator[Timing]:
    our_rate(data, model, 1, "cuda", **options)
    ours, size = ROWS / our_rate(data, model, epochs, "cuda", **options), options["batch_size"]
    task = f"{task}, a million rows in batches of {size}, {torch.cuda.get_device_name()}"
    for name, loader in (("Plain loop with a DataLoader", True), ("Plain loop, batches on the GPU", False)):
        yield Timing(task, ours, None, name, ROWS / plain_rate(*peer, size, 20, "cuda", loader))


def measure() -> Iterator[Timing]:
    if not torch.cuda.is_available():
        raise UnavailableError("it needs a CUDA GPU")
    for name, side in (("county10", 7), ("city10", 32)):
        data = simulated(name)
        for size, dropout, epochs in ((128, 0.0, 120), (1024, 0.5, 400)):
            peer, task = (plain_cnn(side, dropout), [(1, side, side)]), f"CNNCustom {side} x {side}"
            yield from timings(task, peer, data, "cnn_custom", epochs, batch_size=size, dropout=dropout)
    data = simulated("buildings")
    for size, epochs in ((32, 25), (256, 60)):
        peer = plain_mobilenet(data.spec.features), [(2, 64, 64), (data.spec.features,)]
        yield from timings("MobileNet64Fusion", peer, data, "mobilenet64_fusion", epochs, batch_size=size)
