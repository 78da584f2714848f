"""A researcher's own network.

The network and the config of [Your own model](own-model.md), from a folder of their own, over the five folds
of `counties.csv`, with seed 0 and no tuning. The differences are paired, and hold for all pairs together.
"""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.harness import real_data

PAGE = Path(__file__).parents[2] / "docs/own-model.md"


def measure() -> pd.DataFrame:
    data = f"data.path={real_data() / 'xu2023/counties.csv'}", "data.target=level10", "data.drop=[level5]"
    words = "--config-dir", "myconf", "-m", "model=mine,logistic,lightgbm", "split=kfold", "split.column=fold"
    with TemporaryDirectory() as name:
        for path, text in re.findall(r"(?s)```\w+\n# (my\S+)\n(.*?)```", PAGE.read_text("utf-8")):
            Path(name, path).parent.mkdir(parents=True, exist_ok=True)
            Path(name, path).write_text(text)
        command = sys.executable, "-m", "urbanlab", "train", *words, "data=table", *data, "output_dir=board"
        subprocess.run(command, cwd=name, check=True, capture_output=True)
        board, pairs = (pd.read_csv(f"{name}/board/{file}.csv") for file in ("leaderboard", "differences"))
    behind = pairs[pairs["first"] == board["model"][0]].set_index("second")
    spans = "{0[0]:.1f} ({0[1]:.1f} to {0[2]:.1f})".format
    return pd.DataFrame(
        {
            "Model": board["model"],
            "Accuracy, % (95% interval)": list(map(spans, 100 * board[["mean", "low", "high"]].to_numpy())),
            "Behind the best": [
                "",
                *map(spans, 100 * behind.loc[board["model"][1:], ["difference", "low", "high"]].to_numpy()),
            ],
        }
    )
