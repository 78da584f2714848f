"""A verb with no options runs on simulated data, and says so."""

import pandas as pd


def test_predict_makes_its_own_run(cli):
    assert "simulated" in cli("predict", "output_dir=out").output
    predicted, trained = (
        pd.read_csv(f"out/{folder}predictions.csv") for folder in ("", "simulated_logistic/")
    )
    pd.testing.assert_frame_equal(predicted, trained[predicted.columns])
    assert predicted["note"].str.contains("simulated").all()


def test_a_run_on_real_data_needs_an_input(cli, quick):
    cli(*quick, "output_dir=run")
    assert "needs input=" in cli("predict", "run=run", fails=True).output


def test_compare_makes_its_own_runs(cli):
    cli("compare", "output_dir=out")
    board = pd.read_csv("out/leaderboard.csv")
    assert set(board["model"]) == {"logistic", "mlp", "pnn"}
    assert board["note"].str.contains("simulated").all()


def test_a_sweep_of_efficiency_is_summed_up(cli):
    cli("efficiency", "-m", "returns=constant,variable", "output_dir=out")
    constant, variable = pd.read_csv("out/summary.csv")["on_frontier"]
    assert 0 < constant < variable
