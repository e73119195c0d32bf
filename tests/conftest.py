"""Fixtures for all tests: a scratch home, a private LAN, and no skipping where all must run."""

import os

import pytest
from hypothesis import settings

from .private_lan import NoLanError, private_lan

# The same examples on every run and every machine, and no test fails for being slow.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    """No test may touch the real player's folders."""
    monkeypatch.setenv("TABLEE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("TABLEE_PASSWORD", raising=False)


@pytest.fixture
def lan():
    """A private LAN of four hosts."""
    try:
        with private_lan(4) as network:
            yield network
    except NoLanError as error:
        pytest.skip(str(error))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("TABLEE_NO_SKIP"):
        report.outcome = "failed"
        report.longrepr = f"skipped although TABLEE_NO_SKIP is set: {report.longrepr}"
    return report
