import pytest

from tests.devices.journeys import kind_of


@pytest.fixture
def data_for(request):
    """The options that train a model on data of its kind, and a file of places to predict."""

    def options(name):
        if kind_of(name).view == "table":
            return request.getfixturevalue("on_towns"), "towns.csv"
        return request.getfixturevalue("on_village")[0], "village.parquet"

    return options
