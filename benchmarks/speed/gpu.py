"""Training on simulated data, against the same network, dropout and batch size in a plain fp32 PyTorch loop
whose rows are on the GPU already. Ours is a whole run of a few seconds through Lightning, after a short one
that starts the GPU's libraries. It includes recording the CUDA graphs, and for MobileNet cutting and turning
the windows. The plain loop's is its quickest epoch.
"""

from collections.abc import Iterator

import torch

from benchmarks.harness import NoRealDataError, Timing
from benchmarks.inputs.our_training import our_rate, simulated
from benchmarks.inputs.plain_training import plain_cnn, plain_mobilenet, plain_rate

ROWS = 1_000_000


def measure() -> Iterator[Timing]:
    if not torch.cuda.is_available():
        raise NoRealDataError("it needs a CUDA GPU")
    peer = f"Plain loop, {torch.cuda.get_device_name()}"

    def timing(task: str, data, model: str, epochs: int, net, shapes, **options) -> Timing:
        our_rate(data, model, 1, "cuda", **options)
        ours = our_rate(data, model, epochs, "cuda", **options)
        plain = plain_rate(net, shapes, options["batch_size"], 40, "cuda")
        task = f"{task} on a million rows, batch {options['batch_size']}"
        return Timing(task, ROWS / ours, None, peer, ROWS / plain)

    for name, side in (("county10", 7), ("city10", 32)):
        data = simulated(name)
        for size, dropout, epochs in ((128, 0.0, 120), (1024, 0.5, 400)):
            net, shapes, task = plain_cnn(side, dropout), [(1, side, side)], f"CNNCustom {side} x {side}"
            yield timing(task, data, "cnn_custom", epochs, net, shapes, batch_size=size, dropout=dropout)
    data = simulated("buildings")
    for size, epochs in ((32, 20), (256, 60)):
        net, shapes = plain_mobilenet(data.spec.features), [(2, 64, 64), (data.spec.features,)]
        yield timing("MobileNet64Fusion", data, "mobilenet64_fusion", epochs, net, shapes, batch_size=size)
