"""For all tests: their order, a scratch home, a private LAN, and no skipping where all must run."""

import compileall
import gc
import os

import pytest
from hypothesis import settings

from .private_lan import NoLanError, private_lan
from .remembered import own_proofs_checked, own_proofs_spared  # noqa: F401

LONG_TESTS = ("lan", "simulation")  # Their folders.

# The same examples on every run and every machine, and no test fails for being slow.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Tests start the command hundreds of times, and Python may be told to keep no bytecode."""
    if not hasattr(config, "workerinput"):
        for layer in ("protocol", "node", "cli"):
            compileall.compile_dir(config.rootpath / layer, quiet=2)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Give each worker its share of the long tests first, so that none is left alone at the end.

    xdist cuts the list into one run for each worker, and an idle one takes the end of another's.
    """
    workers = getattr(config, "workerinput", {}).get("workercount", 1)
    long = [item for item in items if item.path.parent.name in LONG_TESTS]
    short = [item for item in items if item.path.parent.name not in LONG_TESTS]
    left = len(items)
    items.clear()
    for worker in range(workers):
        run = long[worker::workers]
        room = max(0, left // (workers - worker) - len(run))
        run, short = run + short[:room], short[room:]
        items += run
        left -= len(run)
    items += short


def pytest_collection_finish():
    gc.freeze()  # The collector need not walk through every module and test again and again.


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
