import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("URBANLAB_DATA"):
        pytest.skip("URBANLAB_DATA does not name the real data")
    return Path(os.environ["URBANLAB_DATA"]).resolve()
