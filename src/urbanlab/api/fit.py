"""`urbanlab.fit`: train a model on a table, and score it on places that it has not seen."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from urbanlab.api.choices import Choice
from urbanlab.api.run import Run
from urbanlab.api.training import Training
from urbanlab.tables.source import TableSource


def fit(
    table: TableSource,
    target: str | None = None,
    *,
    model: Any = None,
    split: Choice | None = None,
    trainer: Choice | None = None,
    callbacks: Choice | list[Any] | None = None,
    logger: Choice | None = None,
    seed: int = 0,
    output_dir: str | Path | None = None,
    levels: int | None = None,
    binning: Literal["quantile", "width", "log"] | None = None,
    ordered: bool | Sequence[object] | None = None,
    rare_event: bool | None = None,
    id: str | bool | None = None,
    time: str | None = None,
    horizon: int | None = None,
    drop: Sequence[str] | None = None,
    keep: Sequence[str] | None = None,
    categories: Sequence[str] | None = None,
    themes: str | Path | Mapping[str, Sequence[str]] | None = None,
    coordinates: Sequence[str] | bool | None = None,
    boundaries: TableSource | None = None,
    boundaries_id: str | None = None,
    region: str | bool | None = None,
    neighbours: bool | None = None,
    sheet: str | int | None = None,
    header: int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    sep: str | None = None,
    missing: Sequence[float | str] | None = None,
    keep_rows: bool | None = None,
) -> Run:
    """Train a model on a table, and score it on places that it has not seen.

    Parameters
    ----------
    table : str, Path or DataFrame
        A row for each place, or for each place and year.
    target : str, optional
        The column to predict: a class, or a number.
    model : str, dict, network or estimator, optional
        A name, or a name with options, as `{"name": "mlp", "lr": 0.01}`. By default `ordinal_ensemble`.
        Or your own: a class that is built as `Mine(inputs=, outputs=)`, a finished `nn.Module`, the class of
        a LightningModule, or a scikit-learn estimator.
    split : str or dict, optional
        `holdout`, `kfold`, `regions`, `future`, `all` or `paper`, perhaps with options. By default `holdout`.
    trainer : dict, optional
        Arguments of Lightning's Trainer, as `{"max_epochs": 5}`.
    callbacks : str or list, optional
        `early_stopping`, `checkpoint`, or a list of Lightning's callbacks.
    logger : str or dict, optional
        `csv`, `tensorboard` or `wandb`.
    seed : int
        Varies the model. The split has a `seed` of its own.
    output_dir : str or Path, optional
        Where the run goes. An interrupted run there is continued. Without it, the folder lasts as long as
        the result does.
    levels, binning, ordered, rare_event
        What kind of target it is, as for `urbanlab.data.TableDataModule`. `levels=10` cuts a number
        into tenths.
    horizon : int, optional
        Forecast the target this many periods ahead. The run then also has `forecasts`.
    id, time, drop, keep, categories, themes
        The other columns' parts, as for `urbanlab.data.TableDataModule`.
    coordinates, boundaries, boundaries_id, region, neighbours
        Where the places are, as for `urbanlab.data.TableDataModule`.
    sheet, header, encoding, decimal, sep, missing, keep_rows
        How the file is read, as in `urbanlab.read`.

    Returns
    -------
    Run
        With `metrics`, `predictions`, `predict` and `save`.

    Examples
    --------
    >>> import urbanlab
    >>> from sklearn.ensemble import RandomForestClassifier
    >>> from urbanlab.tables.examples.towns import simulated_towns
    >>> run = urbanlab.fit(simulated_towns(), "gdp", levels=3, model=RandomForestClassifier(20))
    >>> run.metrics["test"]["accuracy"] > run.metrics["test_majority"]["accuracy"]
    True
    """
    training = Training.of("train", locals(), usual_model="ordinal_ensemble")
    with training.started() as (data, job, folder):
        from urbanlab.studies.train import train

        train(data, job, folder)
    return training.run
