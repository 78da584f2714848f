"""The peer: our networks in stock layers, trained by a plain fp32 PyTorch loop."""

import time

import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

from urbanlab.nets.mobilenet import MobileNet


def plain_cnn(side: int, dropout: float = 0.5) -> nn.Module:
    layers: list[nn.Module] = []
    strides, flat = ((2, 2, 2, 1), 8192) if side == 32 else ((2, 1, 1, 1), 4608)
    for before, after, stride in zip((1, 64, 128, 256), (64, 128, 256, 512), strides, strict=True):
        layers.append(nn.Conv2d(before, after, stride + 2, stride, 1, bias=False))
        layers += [nn.BatchNorm2d(after)] if before > 1 else []
        layers += [nn.LeakyReLU(0.2), nn.Dropout(dropout)]
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(flat, 512), nn.LeakyReLU(0.2), nn.Linear(512, 10))


def plain_mobilenet(features: int) -> nn.Module:
    net = MobileNet(2, 2, features, [200, 200], 0.5)
    for block in net.trunk:
        ours = block[0]
        shape = ours.in_channels, ours.out_channels, ours.kernel_size, ours.stride, ours.padding
        block[0] = nn.Conv2d(*shape, groups=ours.groups, bias=False)
    return net


def plain_rate(
    net: nn.Module,
    shapes: list[tuple[int, ...]],
    batch: int,
    steps: int,
    device: str = "cpu",
    loader: bool = False,
) -> float:
    """Rows a second in the quickest of three epochs. Time does not depend on the values, so they are random.

    The batches come from a DataLoader, or else lie on the device already, which is quicker.
    """
    tensors = [*(torch.rand(batch * steps, *shape) for shape in shapes), torch.randint(2, (batch * steps,))]
    if loader:
        batches = DataLoader(TensorDataset(*tensors), batch, shuffle=True)
    else:
        batches = list(zip(*(tensor.to(device).split(batch) for tensor in tensors), strict=True))
    optimizer, times = torch.optim.Adam(net.to(device).parameters(), 1e-4), []
    for _ in range(3):
        start = time.perf_counter()
        for *inputs, levels in batches:
            optimizer.zero_grad()
            loss = nn.functional.cross_entropy(net(*(each.to(device) for each in inputs)), levels.to(device))
            loss.backward()
            optimizer.step()
        loss.item()
        times.append(time.perf_counter() - start)
    return steps * batch / min(times)
