import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from urbanlab.methods.evaluation.calibration import best_threshold, fit_temperature, tempered
from urbanlab.methods.evaluation.conformal import conformal_floors, conformal_half_width, conformal_sets
from urbanlab.methods.evaluation.scores import point_scores, resampled_scores

rng = np.random.default_rng


def predictions(truth, predicted, **columns):
    frame = pd.DataFrame({"id": np.arange(len(truth)), "target": truth, "prediction": predicted})
    return frame.astype(str).assign(**columns)


def assert_both_match(frame, classes, expected):
    assert point_scores(frame, classes, True) == pytest.approx(expected, abs=1e-5)
    observed = {name: draws[0] for name, draws in resampled_scores(frame, classes, True).items()}
    assert observed == pytest.approx(expected, abs=1e-5)


@pytest.mark.filterwarnings("ignore:y_pred contains")
def test_scores_of_levels_match_scikit_learn_with_absent_classes():
    truth = rng(0).integers(0, 4, 300)
    predicted = (truth + rng(1).integers(-1, 2, 300)).clip(0, 4)
    expected = {
        "accuracy": metrics.accuracy_score(truth, predicted),
        "macro_f1": metrics.f1_score(truth, predicted, average="macro"),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, predicted),
        "mean_level_error": metrics.mean_absolute_error(truth, predicted),
        "quadratic_kappa": metrics.cohen_kappa_score(truth, predicted, weights="quadratic"),
    }
    assert_both_match(predictions(truth, predicted), list("012345"), expected)


def test_scores_of_two_classes_match_scikit_learn_with_ties():
    chance = rng(0).random(500).round(2) * 0.98 + 0.003
    truth = (rng(1).random(500) < chance).astype(int)
    precision, recall, _ = metrics.precision_recall_curve(truth, chance)
    frame = predictions(truth, (chance > 0.5) * 1, p_1=chance)
    gaps = pd.Series(chance - truth).groupby((chance * 15).astype(int)).sum()
    expected = {
        "accuracy": metrics.accuracy_score(truth, chance > 0.5),
        "macro_f1": metrics.f1_score(truth, chance > 0.5, average="macro"),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, chance > 0.5),
        "roc_auc": metrics.roc_auc_score(truth, chance),
        "average_precision": metrics.average_precision_score(truth, chance),
        "f1": metrics.f1_score(truth, chance > 0.5),
        "best_f1": (2 * precision * recall / (precision + recall + 1e-12)).max(),
        "brier": metrics.brier_score_loss(truth, chance),
        "calibration_error": gaps.abs().sum() / 500,
    }
    assert_both_match(frame, list("01"), expected)


def test_temperature_undoes_overconfidence():
    honest = rng(0).dirichlet(np.ones(4), 80_000)
    truth = (rng(1).random(80_000)[:, None] > honest.cumsum(1)).sum(1)
    assert fit_temperature(tempered(honest, 0.5), truth) == pytest.approx(2, rel=0.1)


def test_scores_of_many_rows_match_torchmetrics_with_no_binning_error():
    import torch
    from torchmetrics.functional import classification

    chance = rng(0).beta(1, 9, 20_000)
    truth = (rng(1).random(20_000) < chance).astype(int)
    scores = point_scores(predictions(truth, (chance > 0.3) * 1, p_1=chance), list("01"), False)
    given = torch.tensor(chance), torch.tensor(truth)
    assert scores["roc_auc"] == pytest.approx(metrics.roc_auc_score(truth, chance), abs=1e-12)
    assert scores["average_precision"] == pytest.approx(
        classification.binary_average_precision(*given).item()
    )
    assert scores["calibration_error"] == pytest.approx(
        classification.binary_calibration_error(*given, 15).item()
    )
    called = chance >= best_threshold(chance, truth)
    assert scores["best_f1"] == pytest.approx(metrics.f1_score(truth, called))


def test_scores_of_numbers_match_scikit_learn():
    truth = rng(0).lognormal(10, 1, 200)
    guess = truth * rng(1).lognormal(0, 0.3, 200)
    expected = {
        "r2": metrics.r2_score(truth, guess),
        "rmse": metrics.root_mean_squared_error(truth, guess),
        "mae": metrics.mean_absolute_error(truth, guess),
    }
    assert_both_match(predictions(truth, guess), [], expected)


def test_rows_are_ranked_only_within_their_fold():
    fold = np.arange(500) % 5
    truth = (rng(0).random(500) < 0.1 + 0.05 * fold) * 1
    no_model = np.array([truth[fold != own].mean() for own in range(5)])[fold]
    assert metrics.roc_auc_score(truth, no_model) < 0.45
    for chance, auc in ((no_model, 0.5), ((truth + fold) / 5, 1)):
        frame = predictions(truth, truth * 0, p_1=chance, fold=fold)
        assert point_scores(frame, list("01"), False)["roc_auc"] == auc


def simulated_probabilities(shares, spread, rows, seed):
    """Calibrated, from one noisy reading of each row's level."""
    truth = rng(seed).choice(len(shares), rows, p=np.divide(shares, sum(shares)))
    reading = rng(seed + 1000).normal(truth, spread)
    odds = shares * np.exp(-(((reading[:, None] - range(len(shares))) / spread) ** 2) / 2)
    return odds / odds.sum(1, keepdims=True), truth


@pytest.mark.parametrize(
    ("shares", "ordered", "largest"),
    [([97, 3], False, 1.8), ([60, 39, 1], False, 2.6), ([1, 3, 30, 80, 90, 60, 25, 8, 2, 1], True, 3.6)],
)
def test_conformal_sets_cover_each_class_and_stay_small(shares, ordered, largest):
    new, truth = simulated_probabilities(shares, 0.7, 20_000, 0)
    covered, sizes = [], []
    for seed in range(1, 41):
        held, codes = simulated_probabilities(shares, 0.7, 400, seed)
        floors = conformal_floors(held[np.arange(400), codes], codes, len(shares), 0.9)
        sets = conformal_sets(new, floors, ordered)
        covered.append([sets[truth == code, code].mean() for code in range(len(shares))])
        sizes.append(sets.sum(1).mean())
    assert np.mean(covered, axis=0).min() >= 0.88
    assert np.mean(sizes) <= largest


def test_a_conformal_range_covers_or_is_infinite():
    errors = rng(0).standard_t(3, (2000, 20))
    covered = [abs(own[0]) <= conformal_half_width(own[1:], 0.9) for own in errors]
    assert np.mean(covered) == pytest.approx(0.9, abs=0.015)
    assert conformal_half_width(errors[0, :8], 0.9) == np.inf
