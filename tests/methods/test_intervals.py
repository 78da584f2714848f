import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from benchmarks.accuracy.interval_coverage import trials
from benchmarks.inputs.simulated_predictions import Events, Levels, Numbers
from urbanlab.methods.evaluation import resampling
from urbanlab.methods.evaluation.intervals import interval, scored
from urbanlab.methods.evaluation.paired import over_seeds, paired_differences
from urbanlab.methods.evaluation.scores import resampled_scores

rng = np.random.default_rng


def answers(right):
    truth = np.arange(len(right)) % 3
    return pd.DataFrame(
        {"id": range(len(right)), "target": truth, "prediction": (truth + ~right) % 3}
    ).astype(str)


def accuracy_draws(right):
    return resampled_scores(answers(right), list("012"), False)["accuracy"]


def accuracy_interval(frame):
    return scored("test", frame, list("012"), False)["test_intervals"]["accuracy"]


@pytest.fixture
def few_draws(monkeypatch):
    monkeypatch.setattr(resampling, "DRAWS", 400)


@pytest.mark.parametrize(
    ("case", "places", "found_by"),
    [
        (Levels([50, 40, 6, 3, 1], [0.8, 0.7, 0.6, 0.5, 0.4]), 200, "Macro-F1"),
        (Events(0.3, 1.8), 120, "ROC AUC"),
        (Numbers(skew=1), 150, "Mean absolute error"),
    ],
)
def test_intervals_cover_and_only_unequal_models_are_told_apart(case, places, found_by, few_draws):
    shares = pd.DataFrame(trials(case, places, 100, 200_000)).groupby("Score").mean()
    # Of 100 samples, one score may fall short by chance. The benchmark draws 400.
    assert shares["Covered"].mean() >= 0.93
    assert shares["Covered"].min() >= 0.9
    assert shares["Equal models told apart"].mean() <= 0.05
    assert shares.loc[found_by, "A worse model found"] >= 0.25


def test_the_interval_of_accuracy_is_near_the_exact_mid_p_one():
    def beyond(share, tail):
        return stats.binom.sf(90, 100, share) + stats.binom.pmf(90, 100, share) / 2 - tail

    exact = [optimize.brentq(beyond, 0.5, 1, args=tail) for tail in (0.025, 0.975)]
    assert accuracy_interval(answers(np.arange(100) >= 10)) == pytest.approx(exact, abs=0.012)


def test_repeating_each_place_does_not_narrow_an_interval():
    once = answers(rng(0).random(60) < 0.9)
    assert accuracy_interval(pd.concat([once] * 8)) == pytest.approx(accuracy_interval(once), abs=0.005)


def test_scores_that_chance_raises_get_no_interval_and_one_place_gives_none():
    (frame,) = Events(0.3, 1).draw(rng(0), 200, [1])
    intervals = scored("test", frame, list("01"), False)["test_intervals"]
    assert {name for name, ends in intervals.items() if np.isnan(ends).any()} == {
        "best_f1",
        "calibration_error",
    }
    assert np.isnan(accuracy_interval(answers(np.arange(9) > 3).assign(id="one"))).all()


@pytest.mark.parametrize("truth", [[1.0], [2.0, 2.0, 2.0], [1.0, 2.0, 4.0]])
def test_perfect_predictions_of_a_few_numbers_are_scored(truth):
    frame = pd.DataFrame({"id": range(len(truth)), "target": truth, "prediction": truth})
    assert scored("test", frame, [], False)["test"]["rmse"] == 0


def test_equal_models_are_rarely_told_apart_however_many_pairs_there_are(few_draws):
    def any_distinct(seed):
        draws = {name: accuracy_draws(right) for name, right in enumerate(rng(seed).random((5, 100)) < 0.7)}
        return paired_differences(draws, 100)["distinct"].any()

    assert np.mean([any_distinct(seed) for seed in range(250)]) <= 0.06


def test_pairing_finds_a_gain_that_overlapping_intervals_hide():
    luck = rng(0).random(400)
    draws = {"better": accuracy_draws(luck < 0.74), "worse": accuracy_draws(luck < 0.7)}
    assert interval("accuracy", draws["better"], 400)[0] < interval("accuracy", draws["worse"], 400)[1]
    assert paired_differences(draws, 400)["distinct"].all()


def test_a_small_lead_in_every_large_block_is_found():
    (better,) = Events(0.08, 1.4, rows=500).draw(rng(0), 28, [1])
    worse = better.assign(p_1=better["p_1"] * rng(1).lognormal(0, 0.6, len(better)) / 10)
    draws = {
        salt: resampled_scores(each, ["0", "1"], False, salt)["roc_auc"]
        for salt, each in enumerate((better, worse))
    }
    (pair,) = paired_differences(draws, resampling.effective_places(better["id"])).itertuples()
    assert pair.distinct
    assert pair.difference < 0.025


def test_a_few_rows_prove_nothing():
    draws = {"perfect": accuracy_draws(np.arange(40) >= 0), "nearly": accuracy_draws(np.arange(40) >= 4)}
    assert not paired_differences(draws, 40)["distinct"].any()
    assert accuracy_interval(answers(np.ones(40, bool))) == pytest.approx((0.05 ** (1 / 40), 1), abs=0.015)


def test_where_only_seeds_vary_the_interval_is_students():
    seeds = [0.6, 0.7, 0.74]
    draws = over_seeds([np.full(20_000, score) for score in seeds])
    expected = stats.t.interval(0.96, 2, np.mean(seeds), stats.sem(seeds))
    assert interval("accuracy", draws, 400, seeds) == pytest.approx(expected, abs=0.01)
