import pytest
import torch
from timm.data import resolve_data_config
from torchvision.transforms.functional import normalize

from urbanlab.data import DataSpec
from urbanlab.models import Timm
from urbanlab.runs.migration import config_from_1

SPEC = DataSpec(features=16, rows=50, classes=("low", "high"))


def pictures(backbone, rows, **options):
    """What the backbone gets without and with pretrained weights. Building a model fetches none."""
    models = [Timm(SPEC, backbone=backbone, pretrained=given, **options) for given in (False, True)]
    return *(model.net[:2](rows) for model in models), resolve_data_config(model=models[1].net[2])


@pytest.mark.parametrize("backbone", ["mobilenetv3_small_050", "test_resnet"])
def test_pretrained_weights_get_grey_values_as_timm_would_normalise_them(backbone):
    grey, given, config = pictures(backbone, torch.rand(3, 16), scaling="minmax")
    expected = normalize(grey.expand(-1, 3, -1, -1), config["mean"], config["std"]).mean(1, keepdim=True)
    torch.testing.assert_close(given, expected, atol=0.01, rtol=0)


def test_z_scores_already_suit_imagenets_statistics_and_are_narrowed_for_others():
    rows = torch.randn(3, 16)
    torch.testing.assert_close(*pictures("mobilenetv3_small_050", rows)[:2])
    scores, given, config = pictures("test_resnet", rows)
    assert config["std"] == (0.5, 0.5, 0.5)
    assert given.std() / scores.std() == pytest.approx(0.226 / 0.5)


def test_a_run_of_0_2_0_reads_its_grid_as_it_did():
    config = config_from_1({"verb": "train", "model": {"name": "timm", "pretrained": True}}, finished=False)
    torch.testing.assert_close(
        *pictures("test_resnet", torch.rand(3, 16), normalise=config["model"]["normalise"])[:2]
    )
