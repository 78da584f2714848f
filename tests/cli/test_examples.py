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


def test_the_example_never_opens_what_a_folder_names(cli, tmp_path):
    cli("train", "model=logistic", "model.steps=1", "data=county5", "output_dir=run")
    config = tmp_path / "run/config.yaml"
    config.write_text(config.read_text().replace("root: null", "root: nowhere"))
    assert "Wrote 2,076 rows" in cli("predict", "run=run").output


def test_the_example_of_buildings_overwrites_no_map(cli, tmp_path):
    cli("train", "model=logistic", "model.steps=1", "data=buildings", "output_dir=run")
    (tmp_path / "mine.gpkg").write_text("mine")
    assert "mine.gpkg already exists" in cli("predict", "run=run", "output=mine.csv", fails=True).output
    cli("predict", "run=run", "output=new.csv")
    assert (tmp_path / "new.gpkg").exists()
