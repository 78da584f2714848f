"""Do generated rows help CNNCustom?

Real counties in ten levels, without the leak: `augment` with its defaults over the five folds of
`counties.csv`, for two seeds. SMOTE draws as many rows of each class as the generator does, and longer
training gives the real rows as many updates as those two get. The 95% intervals resample counties, and allow
for the spread between seeds. The judge is `ordinal_ensemble`, which filters the draws. GAN-train (first seed)
and GAN-test use unfiltered draws. The recipe was chosen by cross-validation inside folds 1 to 4, so only fold
0 played no part in that choice.
"""

import shutil

import pandas as pd
from urbanlab.reports.augment import METHODS, gain_table

from benchmarks.harness import ROOT, real_data, run_verb
from urbanlab.core.files import read_json
from urbanlab.studies.augment.evidence import gains
from urbanlab.tables.writing import read_csv

SEEDS = (1, 2)
# An interrupted benchmark goes on from here.
RUNS = ROOT / "outputs" / "benchmark-augment-gain"
QUALITY = {
    "gan_train": "GAN-train",
    "gan_test": "GAN-test",
    "distance_ratio": "Distance to the training rows, over unseen real rows'",
}


def measure() -> pd.DataFrame:
    counties = [f"data.path={real_data() / 'xu2023/counties.csv'}", "data.target=level10", "data.id=county"]
    options = ["data=table", *counties, "data.drop=[level5]", "split=kfold", "split.column=fold"]
    folders = [RUNS / f"seed-{seed}" for seed in SEEDS]
    for seed, folder in zip(SEEDS, folders, strict=True):
        run_verb("augment", *options, f"seed={seed}", f"gan_train={seed == SEEDS[0]}", f"output_dir={folder}")
    runs = [read_csv(folder / "held_out.csv", ["id", "target", *METHODS]) for folder in folders]
    summaries = pd.DataFrame(read_json(folder / "metrics.json")["augmentation"] for folder in folders)
    table = gain_table(
        gains(runs, list(summaries["methods"][0]), read_json(folders[0] / "data.json")["classes"])
    )
    quality = summaries[list(QUALITY)].astype(float).mean()
    shutil.rmtree(RUNS)
    rows = [{"Method": name, "Quality of the rows": quality[key]} for key, name in QUALITY.items()]
    return pd.concat([table, pd.DataFrame(rows)], ignore_index=True)
