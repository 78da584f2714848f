"""What a methods paragraph says of the model, from the `model` of the run's config."""

from collections.abc import Mapping
from typing import Any

from urbanlab.core.wording import counted, joined
from urbanlab.reports.methods import cite

Node = Mapping[str, Any]

_GRID = "on each row's indicators laid out as a grid"


def kind_of(model: Node) -> str | None:
    """The class of one of our models. Its `name` will not do, since users can give any."""
    module, _, name = str(model.get("_target_")).rpartition(".")
    return name if module.startswith("urbanlab.models") else None


def model_sentence(model: Node, about: Mapping[str, Any], finer_levels: bool = False) -> str:
    """`about` is the run's `data.json`. With `finer_levels`, even two levels were trained on as many."""
    classes = about["classes"]
    ordinal = about["ordered"] and (len(classes) > 2 or finer_levels) and model.get("head") == "ordinal"
    head = f", with a cumulative-link output for the ordered levels {cite('mccullagh1980')}" * bool(ordinal)
    return f"The model was {described(model, about)}{head}."


def training_sentence(model: Node, epochs: int, stopped: bool) -> str | None:
    """For the networks that share the recipe of `GradientClassifier`."""
    if not (kind_of(model) and {"schedule", "head", "keep"} <= model.keys()):
        return None
    rate = f"{'peak ' * (model['schedule'] == 'one_cycle')}learning rate of {model['lr']:g}"
    length = "until a callback stopped it" if stopped else f"for {counted(epochs, 'epoch')}"
    weighted = ", and classes weighted equally in the loss" * (model["class_weights"] == "balanced")
    optimizer = "Muon and AdamW" if model.get("optimizer") == "muon" else "AdamW"
    return f"The weights were trained by {optimizer} {length}, with a {rate}{weighted}."


def described(model: Node, about: Mapping[str, Any]) -> str:
    classes = about["classes"]
    match kind_of(model):
        case "OrdinalEnsemble":
            members = "small neural networks" if classes else "small neural networks and boosted trees"
            return (
                f"an ensemble of {members}, each kind fitted on {model['folds']} inner folds of the training "
                f"rows and weighted by its out-of-fold predictions {cite('breiman1996')}"
            )
        case "LightGBM":
            return (
                f"gradient-boosted trees in LightGBM {cite('ke2017')}, with up to {model['leaves']} leaves, "
                f"a learning rate of {model['lr']:g}, and the number of trees chosen within the training rows"
            )
        case "Logistic":
            return "a logistic regression" if classes else "a linear regression"
        case "Perceptron":
            return f"a multilayer perceptron with hidden layers of {joined(model['hidden']) or 'no'} units"
        case "PNN" | "GRNN" as kind:
            name = "probabilistic" if kind == "PNN" and classes else "general regression"
            width = f"of {model['sigma']:g}" if model["sigma"] else "chosen by leaving one place out"
            source = cite("specht1990" if name == "probabilistic" else "specht1991")
            return f"a {name} neural network {source}, with a kernel width {width}"
        case "CNNCustom":
            return f"the convolutional network CNNCustom {cite('xu2023')}, {_GRID}"
        case "VGG":
            width = f" at {model['width']:.0%} of its width" * (model["width"] != 1)
            return f"{model['layers'].upper()}{width} {cite('simonyan2015')}, {_GRID}"
        case "ViT":
            return f"a vision transformer {cite('dosovitskiy2021')}, {_GRID}"
        case "Timm":
            return f"the {'pretrained ' * model['pretrained']}network {model['backbone']} of timm, {_GRID}"
        case "LSTM":
            size = f"{counted(model['layers'], 'layer')} of {model['hidden']} units"
            return f"a long short-term memory network {cite('hochreiter1997')} with {size}"
        case "MobileNet64" | "MobileNet64Fusion" as kind:
            fused = ", fused with the building's attributes" * (kind != "MobileNet64")
            return (
                f"MobileNet-64 {cite('yang2023')}, on two images of the footprints around a building{fused}"
            )
        case "FootprintField":
            return (
                f"a U-Net {cite('ronneberger2015')} over the map of footprints, read at points on each "
                "building's facades and joined with its attributes"
                + (", averaged with boosted trees on the same points" if model.get("trees") else "")
            )
        case "SOFMModule":
            return f"a self-organising map {cite('kohonen1982')}, trained by the {model['rule']} rule"
        case "DCGANModule":
            each = "conditional on the target" if model["shared"] else "for each class"
            return f"a deep convolutional generative adversarial network {cite('radford2015')}, {each}"
        case "ACGAN":
            return f"an auxiliary classifier generative adversarial network {cite('odena2017')}"
    return _own_model(model)


def _own_model(model: Node) -> str:
    """The user's class, with the arguments that they gave a network or an estimator."""
    for part in (model.get("net"), model.get("estimator")):
        if isinstance(part, Mapping) and isinstance(part.get("_target_"), str):
            given = [f"{name}={value}" for name, value in part.items() if not name.startswith("_")]
            return f"{part['_target_']}, with {joined(given)}" if given else part["_target_"]
    named = isinstance(model.get("_target_"), str) and not model["_target_"].startswith("urbanlab.")
    return model["_target_"] if named else f"supplied by the user ({model.get('name')})"
