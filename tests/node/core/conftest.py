import pytest

from tests.remembered import remembered_checks


@pytest.fixture(autouse=True)
def checks_made_once():
    with remembered_checks():
        yield
