"""The peer: CNN-Custom and its published recipe in a plain fp32 PyTorch loop."""

import time

import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


def plain_cnn(side: int) -> nn.Module:
    layers: list[nn.Module] = []
    strides, flat = ((2, 2, 2, 1), 8192) if side == 32 else ((2, 1, 1, 1), 4608)
    for before, after, stride in zip((1, 64, 128, 256), (64, 128, 256, 512), strides, strict=True):
        layers.append(nn.Conv2d(before, after, stride + 2, stride, 1, bias=False))
        layers += [nn.BatchNorm2d(after)] if before > 1 else []
        layers += [nn.LeakyReLU(0.2), nn.Dropout(0.5)]
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(flat, 512), nn.LeakyReLU(0.2), nn.Linear(512, 10))


def plain_epoch_seconds(side: int, rows: int, epochs: int = 3) -> float:
    """The fastest of a few epochs. The time does not depend on the values, so they are random."""
    net = plain_cnn(side)
    optimizer = torch.optim.Adam(net.parameters(), 1e-4)
    loader = DataLoader(
        TensorDataset(torch.rand(rows, 1, side, side), torch.randint(10, (rows,))), 1024, shuffle=True
    )
    times = []
    for _ in range(epochs):
        start = time.perf_counter()
        for grids, levels in loader:
            optimizer.zero_grad()
            nn.functional.cross_entropy(net(grids), levels).backward()
            optimizer.step()
        times.append(time.perf_counter() - start)
    return min(times)
