import pytest

from tests.devices.journeys import kind_of


@pytest.fixture
def data_for(request):
    """The options that train a model on data of its kind, and those that name new places for it."""

    def options(name):
        if kind_of(name).view == "table":
            return request.getfixturevalue("on_towns"), ["input=towns.csv"]
        return request.getfixturevalue("on_village")

    return options
