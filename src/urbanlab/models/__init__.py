"""LightningModules: a network and the way it is trained. Each is built as `Model(data.spec)`."""

from typing import TYPE_CHECKING

from urbanlab.core.lazy import exports

if TYPE_CHECKING:
    from urbanlab.models.acgan import ACGAN
    from urbanlab.models.base import Model
    from urbanlab.models.boosted import LightGBM
    from urbanlab.models.classifier import GradientClassifier
    from urbanlab.models.cnn_custom import CNNCustom
    from urbanlab.models.custom import Custom
    from urbanlab.models.dcgan import DCGANModule
    from urbanlab.models.estimator import Sklearn
    from urbanlab.models.footprint_field import FootprintField
    from urbanlab.models.lstm import LSTM
    from urbanlab.models.mobilenet import MobileNet64, MobileNet64Fusion
    from urbanlab.models.one_pass import OnePassModel
    from urbanlab.models.ordinal_ensemble import OrdinalEnsemble
    from urbanlab.models.parzen import GRNN, PNN
    from urbanlab.models.perceptrons import Logistic, Perceptron
    from urbanlab.models.sofm import SOFMModule
    from urbanlab.models.vision import VGG, Timm, ViT

__all__ = [
    "ACGAN",
    "GRNN",
    "LSTM",
    "PNN",
    "VGG",
    "CNNCustom",
    "Custom",
    "DCGANModule",
    "FootprintField",
    "GradientClassifier",
    "LightGBM",
    "Logistic",
    "MobileNet64",
    "MobileNet64Fusion",
    "Model",
    "OnePassModel",
    "OrdinalEnsemble",
    "Perceptron",
    "SOFMModule",
    "Sklearn",
    "Timm",
    "ViT",
]
__getattr__ = exports(
    __name__,
    {
        "ACGAN": "acgan",
        "CNNCustom": "cnn_custom",
        "Custom": "custom",
        "DCGANModule": "dcgan",
        "FootprintField": "footprint_field",
        "GRNN": "parzen",
        "GradientClassifier": "classifier",
        "LSTM": "lstm",
        "LightGBM": "boosted",
        "Logistic": "perceptrons",
        "MobileNet64": "mobilenet",
        "MobileNet64Fusion": "mobilenet",
        "Model": "base",
        "OnePassModel": "one_pass",
        "OrdinalEnsemble": "ordinal_ensemble",
        "PNN": "parzen",
        "Perceptron": "perceptrons",
        "SOFMModule": "sofm",
        "Sklearn": "estimator",
        "Timm": "vision",
        "VGG": "vision",
        "ViT": "vision",
    },
)


def __dir__() -> list[str]:
    return __all__
