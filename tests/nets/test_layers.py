import numpy as np
import pytest
import torch
from scipy.special import expit
from torch import nn
from torch.nn import functional

from urbanlab.core.spec import DataSpec
from urbanlab.nets.cnn import Trunk
from urbanlab.nets.dropout import Dropout
from urbanlab.nets.encodings import Logarithms
from urbanlab.nets.grid import Grid
from urbanlab.nets.heads import OrdinalHead
from urbanlab.nets.members import Members
from urbanlab.nets.winograd import WinogradConv


@pytest.mark.parametrize(("side", "strides", "flat"), [(32, [2, 2, 2, 1], 8192), (7, [2, 1, 1, 1], 4608)])
def test_the_trunk_is_the_published_one(side, strides, flat):
    trunk = Trunk(side, 0.5)
    convolutions = [layer for layer in trunk if isinstance(layer, nn.Conv2d)]
    found = [(conv.out_channels, conv.stride[0], conv.kernel_size[0], conv.bias) for conv in convolutions]
    assert found == [
        (width, stride, stride + 2, None) for width, stride in zip((64, 128, 256, 512), strides, strict=True)
    ]
    assert [layer.num_features for layer in trunk if isinstance(layer, nn.BatchNorm2d)] == [128, 256, 512]
    assert [layer.weight.shape for layer in trunk if isinstance(layer, nn.Linear)] == [(512, flat)]


@pytest.mark.parametrize("features", [1, 5, 17, 170, 2000])
def test_any_number_of_features_folds_and_unfolds(features):
    grid, rows = Grid(features, arrangement="random"), torch.rand(2, features)
    assert torch.equal(grid.unfold(grid(rows)), rows)
    assert Trunk(grid.side, 0.0)(grid(rows)).shape == (2, 512)


def test_each_theme_gets_its_own_line():
    grid = Grid(7, themes=(0, 1, 2, 0, 1, 2, 2))
    assert grid(torch.arange(1.0, 8)[None])[0, 0].tolist() == [[1, 4, 0], [2, 5, 0], [3, 6, 7]]


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_dropout_drops_its_share_everywhere_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    dropped = Dropout(rate)(torch.ones(4000, 8, 2, 2).contiguous(memory_format=torch.channels_last))
    np.testing.assert_allclose((dropped == 0).float().mean(0), rate, atol=0.03)
    assert dropped.mean() == pytest.approx(1, abs=0.01)


def test_the_ordinal_head_is_a_cumulative_link_whose_sublevels_add_up():
    head = OrdinalHead(DataSpec(1, 100, tuple("abc"), (50, 30, 20), ordered=True, sublevels=2))
    scores = torch.tensor([[-30.0], [-1], [0.3], [30]])
    with torch.no_grad():
        below = expit(4 * (head._cuts()[[2, 4]] - scores).numpy())
        np.testing.assert_allclose(head(scores).exp(), np.diff(below, prepend=0, append=1), atol=1e-6)
        steps = torch.stack(
            [head.log_likelihood(scores, step // 2, step) for step in torch.arange(6).expand(4, 6).T], 1
        )
        assert steps.isfinite().all()
        np.testing.assert_allclose(steps.exp().view(4, 3, 2).sum(2), head(scores).exp(), atol=1e-6)


def test_a_member_of_the_batched_network_is_an_ordinary_perceptron():
    members, rows = Members(2, [(1, 1)] * 3, inputs=5, width=4, outputs=2), torch.rand(7, 5)
    for parameter in members.parameters():
        nn.init.normal_(parameter)
    first = functional.linear(rows, members.first[1, 12:], members.first_bias[1, 12:, 0])
    hidden = functional.linear(functional.silu(first[:, :4]), members.second[5], members.second_bias[5, :, 0])
    torch.testing.assert_close(
        members(rows)[1, 2], first[:, 4:] + 0.5 * functional.silu(hidden) @ members.last[5].T
    )


@pytest.mark.parametrize(("kernel", "side"), [(3, 1), (3, 2), (3, 3), (3, 4), (4, 5), (4, 8), (4, 9)])
def test_winograd_gives_the_values_and_gradients_of_a_direct_convolution(kernel, side):
    torch.manual_seed(0)
    layer, grids = WinogradConv(64, 5, kernel, kernel - 2, side), torch.randn(33, 64, side, side)
    exact = [tensor.detach().double().requires_grad_() for tensor in (grids, layer.weight)]
    ours, direct = layer(grids.requires_grad_()), functional.conv2d(*exact, stride=kernel - 2, padding=1)
    assert "Convolution" not in ours.grad_fn.name()
    slopes = torch.randn_like(ours)
    found = ours, *torch.autograd.grad(ours, (grids, layer.weight), slopes)
    for one, other in zip(found, (direct, *torch.autograd.grad(direct, exact, slopes.double())), strict=True):
        assert (one - other).norm() < 1e-5 * other.norm()


def test_every_rank_fits_the_same_logarithms_though_their_buffers_share_memory():
    """Spawned GPU ranks get the parent's tensors, which Lightning copies only for the CPU."""
    rows, ranks = torch.rand(20, 3) * 50, [Logarithms(3, [0.1, 1.0]) for _ in range(2)]
    ranks[1].load_state_dict(ranks[0].state_dict(), assign=True)
    ranks[0].fit(rows)
    first = ranks[0](rows)
    ranks[1].fit(rows)
    assert all(torch.equal(rank(rows), first) for rank in ranks)
