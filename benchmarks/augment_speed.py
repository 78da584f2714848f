"""One whole `augment`

The real counties in ten levels on one split, as a command with its start-up: the classifier, the judge, the
generator, the classifier again with generated rows, three more fits to compare with, and the report. The
published generator is timed for a few epochs on the same rows, and scaled to its least 10,000.
"""

import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.harness import real_data, run_verb
from urbanlab.core.files import read_json

TIMED_EPOCHS, PUBLISHED_EPOCHS = 10, 10_000


def measure() -> pd.DataFrame:
    data = ["data=county10", "data.source=xu2023", f"data.root={real_data() / 'xu2023/published'}"]
    preset = ["experiment=xu2023/dcgan", "split=holdout", f"trainer.max_epochs={TIMED_EPOCHS}"]
    with tempfile.TemporaryDirectory() as folder:
        whole = run_verb("augment", *data, f"output_dir={folder}/augment")
        run_verb("train", *preset, *data, f"output_dir={folder}/published")
        ours, published = (
            read_json(Path(folder, stage, "history.json"))["seconds"]
            for stage in ("augment/stages/generator", "published/model")
        )
    rows = [
        ("The whole command", whole.seconds, whole.peak_mb),
        ("Its generator", ours, None),
        ("The published generator, extrapolated", published / TIMED_EPOCHS * PUBLISHED_EPOCHS, None),
    ]
    return pd.DataFrame(rows, columns=["Work", "Seconds", "Peak MB"])
