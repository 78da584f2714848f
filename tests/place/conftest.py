import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def no_report(request, monkeypatch):
    """Drawing takes most of a small run's time, so only the tests of commands do it."""
    if "cli" not in request.fixturenames:
        monkeypatch.setattr("urbanlab.studies.train.write_run_report", lambda folder: None)


@pytest.fixture
def villages():
    """Simulated: 300 villages in 12 states, whose price follows their income and a field of the map."""
    rng = np.random.default_rng(0)
    lon, lat, income = rng.uniform(100, 104, 300), rng.uniform(30, 33, 300), rng.normal(size=300)
    return pd.DataFrame(
        {
            "village": [f"V{number}" for number in range(300)],
            "lon": lon,
            "lat": lat,
            "state": [f"S{x:.0f}-{y:.0f}" for x, y in zip(lon // 1, lat // 1, strict=True)],
            "income": income,
            "age": rng.normal(size=300),
            "price": 10 + income + 2 * np.sin(3 * lon) * np.cos(3 * lat) + rng.normal(0, 0.2, 300),
        }
    )
