import pytest

from tests.traces.journeys import GRID, STREETS


@pytest.fixture
def grid(town):
    return town(GRID, STREETS)
