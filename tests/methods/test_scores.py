import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from urbanlab.methods.evaluation.calibration import conformal_floor, fit_temperature, tempered
from urbanlab.methods.evaluation.paired import over_seeds, paired_differences
from urbanlab.methods.evaluation.resampling import interval, resample_sums
from urbanlab.methods.evaluation.scores import resampled_scores
from urbanlab.runs.results.scoring import point_scores, scored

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


def test_repeating_each_place_does_not_narrow_an_interval():
    once = predictions(np.zeros(400, int), (rng(0).random(400) < 0.2) * 1)
    low, high = scored("test", pd.concat([once] * 8), list("012"), False)["test_intervals"]["accuracy"]
    assert high - low == pytest.approx(2 * 1.96 * np.sqrt(0.2 * 0.8 / 400), rel=0.15)


def test_the_interval_of_balanced_accuracy_covers_with_classes_of_one_row():
    sizes, recalls = [1, 2, 20, 100, 100, 20, 2, 1], np.array([0.2, 0.5, 0.8, 0.9, 0.9, 0.8, 0.5, 0.2])
    truth, covered = np.repeat(range(8), sizes), []
    for seed in range(100):
        frame = predictions(truth, np.where(rng(seed).random(len(truth)) < recalls[truth], truth, truth ^ 1))
        low, high = interval(
            resampled_scores(frame, list("01234567"), False)["balanced_accuracy"], len(truth)
        )
        covered.append(low <= recalls.mean() <= high)
    assert np.mean(covered) >= 0.92


def accuracy_draws(right):
    sums = resample_sums(right * 1, 2, np.arange(len(right)))
    return sums[:, 1] / sums.sum(1)


def test_equal_models_are_rarely_told_apart_however_many_pairs_there_are():
    def any_distinct(seed):
        draws = {name: accuracy_draws(right) for name, right in enumerate(rng(seed).random((5, 100)) < 0.7)}
        return paired_differences(draws, 100)["distinct"].any()

    assert np.mean([any_distinct(seed) for seed in range(60)]) <= 0.12


def test_pairing_finds_a_gain_that_overlapping_intervals_hide():
    luck = rng(0).random(400)
    draws = {"better": accuracy_draws(luck < 0.74), "worse": accuracy_draws(luck < 0.7)}
    assert interval(draws["better"], 400)[0] < interval(draws["worse"], 400)[1]
    assert paired_differences(draws, 400)["distinct"].all()


def test_a_few_rows_prove_nothing():
    draws = {"perfect": accuracy_draws(np.arange(40) >= 0), "nearly": accuracy_draws(np.arange(40) >= 4)}
    assert not paired_differences(draws, 40)["distinct"].any()
    perfect = scored("test", predictions(np.arange(40) % 3, np.arange(40) % 3), list("012"), False)
    assert perfect["test_intervals"]["accuracy"] == pytest.approx((0.025 ** (1 / 40), 1))


def test_seeds_that_disagree_widen_the_interval():
    draws = accuracy_draws(rng(0).random(400) < 0.7)
    assert over_seeds([draws - 0.1, draws + 0.1]).std() > 3 * over_seeds([draws, draws]).std()


def test_temperature_undoes_overconfidence_and_conformal_sets_cover():
    honest = rng(0).dirichlet(np.ones(4), 80_000)
    truth = (rng(1).random(80_000)[:, None] > honest.cumsum(1)).sum(1)
    assert fit_temperature(tempered(honest, 0.5), truth) == pytest.approx(2, rel=0.1)
    chances = honest[np.arange(80_000), truth]
    assert (chances[40_000:] >= conformal_floor(chances[:40_000], 0.9)).mean() == pytest.approx(
        0.9, abs=0.007
    )
    assert conformal_floor(chances[:5], 0.9) == 0
