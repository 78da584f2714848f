"""Every model on the real counties, without the leak.

Out-of-fold scores over the five folds of `counties.csv`, with default settings and seed 0: `train
data=table data.path=counties.csv data.target=level10 data.id=county 'data.drop=[level5]' split=kfold
split.column=fold`, and likewise for five levels. The published figures come from a split in which most test
rows have their mirror twin in training; the paper's other models were run on cities only. Our defaults were
chosen on other tables and by cross-validation inside folds 1 to 4, so those rows were seen in development,
and fold 0 was not.
"""

import pandas as pd

import urbanlab
from benchmarks.harness import real_data

MODELS = (
    "ordinal_ensemble",
    "cnn_custom",
    "mlp",
    "lstm",
    "lightgbm",
    "logistic",
    "vit",
    "vgg11",
    "vgg16",
    "timm",
)
ALSO_FIVE = ("ordinal_ensemble", "cnn_custom", "lightgbm", "logistic")
PUBLISHED = {"cnn_custom": ("74.88 (76.59 with DCGAN)", "91.46 (91.95)")}


def cross_validated(model: str, target: str, other: str) -> urbanlab.Run:
    split = {"name": "kfold", "column": "fold"}
    return urbanlab.fit(
        real_data() / "xu2023/counties.csv", target, id="county", drop=[other], model=model, split=split
    )


def accuracy(run: urbanlab.Run) -> str:
    low, high = run.metrics["test_intervals"]["accuracy"]
    return f"{100 * run.metrics['test']['accuracy']:.1f} ({100 * low:.1f} to {100 * high:.1f})"


def measure() -> pd.DataFrame:
    rows = []
    for model in MODELS:
        ten = cross_validated(model, "level10", "level5")
        unseen = ten.predictions.query("fold == 0")
        published = PUBLISHED.get(model, ("", ""))
        rows.append(
            {
                "Model": model,
                "10 levels, % (95% interval)": accuracy(ten),
                "Fold 0 alone": f"{100 * (unseen['target'] == unseen['prediction']).mean():.1f}",
                "Macro-F1": ten.metrics["test"]["macro_f1"],
                "Published": published[0],
                "5 levels, %": accuracy(cross_validated(model, "level5", "level10"))
                if model in ALSO_FIVE
                else "",
                "Published, 5": published[1],
            }
        )
    return pd.DataFrame(rows)
