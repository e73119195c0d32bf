"""When a node that nobody attends leaves its table."""

import asyncio
from contextlib import asynccontextmanager

from msgspec.structs import replace

from tablee_cli._frontends.plain.printer import Printer
from tablee_cli._screens import departure
from tablee_cli._screens.visit import Visit
from tablee_node.intents import Resume

from ..driver.terminal import absent, huit, in_a_loop


@asynccontextmanager
async def unattended(monkeypatch, session, stage):
    """Yields the visit, and a function that reports a change and says whether the node left."""
    monkeypatch.setattr("tablee_cli._screens.visit.Node", lambda *_: stage)
    monkeypatch.setattr(departure, "_LINGER", 0)
    session.unattended, session.options = True, replace(session.options, auto="expert")
    shell = Printer(session).shell
    visit = Visit(shell, Resume("folder"))
    task = asyncio.create_task(visit.run())

    async def leaves_on(**changes):
        stage.report(**changes)
        for _ in range(50):
            await asyncio.sleep(0)
        return not shell.visiting

    yield visit, leaves_on
    shell.quit()
    await task


@in_a_loop
async def test_it_stays_between_two_games_and_writes_the_log_of_its_last(monkeypatch, session):
    stage, session.log_file = huit("3H 4S", "3C 4C"), session.home.data.parent / "log"
    async with unattended(monkeypatch, session, stage) as (_, leaves_on):
        stage.log = b"first"
        assert not await leaves_on(winners=(0,), settled=True)
        stage.log = b"second"
        assert await leaves_on(id=b"2" * 32, winners=(0,), settled=True, wish="go")
        stage.log = b"the others' third"
    assert session.log_file.read_bytes() == b"second"


@in_a_loop
async def test_once_left_out_it_waits_for_a_seat_until_nobody_is_left(monkeypatch, session):
    async with unattended(monkeypatch, session, huit("3H 4S", "3C 4C")) as (visit, leaves_on):
        assert not await leaves_on(own=None)
        assert not await leaves_on()
        assert not visit.left_out
        assert not await leaves_on(own=None, absent=absent(0))
        assert await leaves_on(own=None, absent=absent(0) | absent(1))
        assert visit.left_out
