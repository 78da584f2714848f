"""Add the run folders that `format-<n>` lacks: python tests/stored/store.py tests/stored/format-<n>

Run it with the release that writes that format. The inputs, which are simulated, must be in the folder.
"""

import itertools
import os
import shlex
import sys
from pathlib import Path
from unittest.mock import patch

import torch
from lightning import Trainer

from urbanlab.cli.main import run

TABLE = "data=table data.path=simulated.csv data.target=gdp data.levels=3 trainer.max_epochs=2"
PANEL = "data=table data.path=simulated_panel.csv data.target=gdp trainer.max_epochs=2"
MAP = "data=buildings data.buildings=simulated.geojson data.target=eats data.block=50 trainer.max_epochs=1"
SMALL_GAN = "{0}.width=2 {0}.discriminator_width=2 {0}.snapshots=1"
COMMANDS = {
    "mlp": f"train model=mlp model.hidden=[4] {TABLE}",
    "lightgbm": f"train model=lightgbm model.most_trees=4 {TABLE}",
    "ordinal_ensemble": f"train model=ordinal_ensemble model.folds=2 model.width=8 {TABLE}",
    "pnn": f"train model=pnn {TABLE}",
    "sofm": "train model=sofm data=table data.path=simulated.csv",
    "grnn": f"train model=grnn {TABLE} data.levels=null",
    "cnn_custom": f"train model=cnn_custom {TABLE}",
    "lstm": f"train model=lstm model.hidden=4 {TABLE} split=all",
    "vit": f"train model=vit model.width=8 model.depth=1 {TABLE}",
    "vgg11": f"train model=vgg11 model.width=0.03 {TABLE}",
    "located": f"train model=ordinal_ensemble model.folds=2 model.width=8 {PANEL}",
    "forecast": f"train model=mlp model.hidden=[4] {PANEL} data.horizon=1",
    "dcgan": f"train model=dcgan {SMALL_GAN.format('model')} {TABLE}",
    "acgan": f"train model=acgan {SMALL_GAN.format('model')} {TABLE}",
    "footprint_field": f"train model=footprint_field model.widths=[4,4] model.hidden=4 model.members=1 {MAP}",
    "mobilenet64_fusion": f"train model=mobilenet64_fusion model.hidden=[4] {MAP}",
    "augment": f"augment model=logistic {SMALL_GAN.format('generator')} {TABLE} filter=none baselines=[]",
    "interrupted": f"train model=mlp model.hidden=[4] {TABLE}",
    "interrupted_best": f"train model=mlp model.hidden=[4] model.keep=best {TABLE}",
    "interrupted_ensemble": f"train model=ordinal_ensemble model.folds=2 model.width=8 {TABLE}",
    "interrupted_gan": f"train model=dcgan model.decay=true {SMALL_GAN.format('model')} {TABLE}",
    "sweep": f"train -m model=logistic seed=1,2 {TABLE} split=kfold split.folds=2",
}
LARGE = 1000


def folded(tensor):
    """Overlapping views of a few random numbers, so that a network of megabytes is stored in kilobytes."""
    if not torch.is_tensor(tensor) or tensor.dim() < 2 or tensor.numel() < LARGE:
        return tensor
    numbers = torch.randn(sum(tensor.shape)) * (2 / tensor[0].numel()) ** 0.5
    return numbers.as_strided(tensor.shape, [1] * tensor.dim())


def interrupted(words):
    """Stop at the first checkpoint, which a fast clock makes due at once."""
    save = Trainer.save_checkpoint

    def save_and_stop(trainer, path, *arguments, **options):
        save(trainer, path, *arguments, **options)
        if Path(path).name == "last.ckpt":
            raise KeyboardInterrupt

    with (
        patch.object(Trainer, "save_checkpoint", save_and_stop),
        patch("time.perf_counter", itertools.count().__next__),
    ):
        return run(words) == 130


def store(folder, command):
    words = [*shlex.split(command), f"output_dir={folder}"]
    assert interrupted(words) if folder.name.startswith("interrupted") else run(words) == 0
    if (weights := folder / "model/weights.pt").exists():
        torch.save({name: folded(item) for name, item in torch.load(weights).items()}, weights)
        (folder / "FINISHED").unlink()
        assert run(["train", f"resume={folder}"]) == 0
    for path in folder.rglob("*"):
        if path.suffix in {".svg", ".pdf", ".png", ".html", ".docx", ".tex"} or path.name == "multirun.yaml":
            path.unlink()
        elif path.suffix in {".yaml", ".json"}:
            path.write_text(path.read_text("utf-8").replace(f"{Path.cwd()}/", ""), "utf-8")


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    for name, command in COMMANDS.items():
        if not Path(name).exists():
            store(Path(name), command)
