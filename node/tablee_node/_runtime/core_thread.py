"""The thread that runs a node's core, so that proofs, search and fsync never stall the loop.

Waking a thread costs as much as checking a signature, so work crosses in batches, both ways.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeAlias

from .._core.core import Core
from .._core.timings import GATHERING

Job: TypeAlias = Callable[[Core], None]


class CoreThread:
    """The thread that owns a `Core`. It runs the jobs that it is told, and polls between them.

    ``report`` is called on that thread after each poll, and told whether the next is due at once.
    ``fail`` is called on the loop, once.
    """

    def __init__(
        self, core: Core, report: Callable[[Core, bool], None], fail: Callable[[Exception], None]
    ) -> None:
        self._core, self._report, self._fail = core, report, fail
        self._loop = asyncio.get_running_loop()
        self._jobs: SimpleQueue[tuple[Job, Future[None]] | None] = SimpleQueue()
        self._outbox: list[Callable[[], object]] = []
        self._stopped = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="tablee-core", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def tell(self, job: Job) -> Future[None]:
        """Queue a job. The future is done once it has run, and never if the core has stopped."""
        done: Future[None] = Future()
        done.set_running_or_notify_cancel()  # Whoever stops waiting does not withdraw the job.
        self._jobs.put((job, done))
        return done

    async def stop(self) -> None:
        """Run the jobs already queued, say goodbye to the table, and end the thread."""
        self._jobs.put(None)
        await self._stopped.wait()

    def on_loop(self, callback: Callable[..., object], *arguments: object) -> None:
        """For the core's thread: have the loop call this, in order, when the next poll is over."""
        self._outbox.append(partial(callback, *arguments))

    def _run(self) -> None:
        try:
            running = True
            while running:
                deadline = self._core.poll()
                self._report(self._core, deadline <= time.monotonic())
                self._post()
                running = self._run_jobs(deadline)
                deadline = min(deadline, time.monotonic() + GATHERING)
                while running and self._core.stage.gathering and time.monotonic() < deadline:
                    running = self._run_jobs(deadline)
            self._core.poll()
            self._core.leave()
        except Exception as error:
            self.on_loop(self._fail, error)
        finally:
            self.on_loop(self._stopped.set)
            self._post()

    def _run_jobs(self, deadline: float) -> bool:
        """Wait for a job, then run all that are ready: one poll, and one fsync, serves them all."""
        try:
            ready = [self._jobs.get(timeout=max(0.0, deadline - time.monotonic()))]
        except Empty:
            return True
        ready += [self._jobs.get() for _ in range(self._jobs.qsize())]
        for item in ready:
            if item is None:
                return False
            job, done = item
            job(self._core)
            done.set_result(None)
        return True

    def _post(self) -> None:
        calls, self._outbox = self._outbox, []
        if calls:
            with suppress(RuntimeError):  # The loop has closed under an interrupted node.
                self._loop.call_soon_threadsafe(self._call_each, calls)

    def _call_each(self, calls: list[Callable[[], object]]) -> None:
        for call in calls:
            self._loop.call_soon(call)  # Each on its own, so that one failure stops no other.
