"""The verdict's words, from predictions that are made to order."""

import numpy as np
import pandas as pd
import pytest

from urbanlab.studies.augment.gains import gains, recalls
from urbanlab.studies.augment.verdict import Verdict

CLASSES = ["a", "b", "c"]


def verdict(rows, scores=("accuracy", "macro_f1"), **wrong):
    """Each method is wrong on a range of rows. The first 4% of the rows are of class c."""
    at = np.arange(rows)
    truth = np.where(at < rows // 25, 2, at % 2)
    codes = {name: np.where(np.isin(at, span), (truth + 1) % 2, truth) for name, span in wrong.items()}
    frame = pd.DataFrame({name: np.array(CLASSES)[own] for name, own in {"target": truth, **codes}.items()})
    frame["id"] = at
    table = gains([frame], scores, CLASSES, ordered=False).set_index("method")
    return Verdict(
        table, list(scores), recalls(frame, CLASSES, np.bincount(truth)), rows, "test", True, False
    )


@pytest.mark.parametrize(
    ("rows", "none", "generated", "outcome", "words"),
    [
        (1000, range(200), range(150), "helped", "Augmentation helped: accuracy went from 0.800 to 0.850"),
        (1000, range(150), range(200), "harmed", "did harm"),
        (1000, range(100, 200), range(105, 205), "no_difference", "did not help measurably"),
        (200, range(20, 40), range(30, 48), "too_small", "too small to tell"),
        (50, range(10), range(10), "too_small", "split=kfold"),
    ],
)
def test_the_lead_tells_no_gain_from_too_few_rows(rows, none, generated, outcome, words):
    found = verdict(rows, none=none, generated=generated)
    assert found.outcome == outcome
    assert words in found.lead


def test_the_chosen_score_decides_and_rare_classes_are_counted():
    """Generated rows lose the rare class, and gain more elsewhere."""
    wrong = {"none": range(100, 200), "generated": range(36)}
    assert verdict(1000, **wrong).outcome == "helped"
    found = verdict(1000, ("macro_f1", "accuracy"), **wrong)
    assert found.lead.startswith("Augmentation did not help, and did harm: macro-F1")
    assert "accuracy went from 0.900 to 0.964 (better)" in found.findings[0]
    assert found.findings[1].endswith("class 'c' from 40 to 4 of 40.")


@pytest.mark.parametrize(
    ("gaussian", "words"),
    [(range(52, 202), "adds nothing"), (range(50, 250), "adds something"), (range(50, 150), "does worse")],
)
def test_the_gan_is_credited_only_with_its_gain_over_gaussian_rows(gaussian, words):
    found = verdict(1000, none=range(50, 300), generated=range(50, 200), gaussian=gaussian)
    assert found.outcome == "helped"
    assert words in found.findings[-1]
