"""Files under the home folder, written so that a crash leaves the old content or the new."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Protocol, TypeVar

from ..errors import NodeError, Reason

if sys.platform == "darwin":
    import fcntl

if TYPE_CHECKING:
    from filelock import BaseFileLock

T = TypeVar("T")

_TRIES = 20
_SHARING_VIOLATIONS = (32, 33)  # Windows' codes for a file that is open, or locked, elsewhere.
_REASONS: dict[int | None, Reason] = {
    errno.ENOSPC: "disk-full",
    errno.EDQUOT: "disk-full",
    errno.EFBIG: "disk-full",
    errno.EROFS: "disk-read-only",
    errno.EACCES: "disk-read-only",
    errno.EPERM: "disk-read-only",
}


class Disk(Protocol):
    """The files of a home folder, real or simulated.

    Names are paths from that folder, with slashes. Every method may raise NodeError.
    """

    def read(self, name: str) -> bytes | None:
        """None if there is no such file."""

    def append(self, name: str, data: bytes, *, durable: bool) -> None:
        """A crash may keep any first part of what was not yet durable."""

    def replace(self, name: str, data: bytes) -> None:
        """Atomic and durable."""

    def remove(self, name: str) -> None: ...

    def claim(self, name: str) -> bool:
        """Lock a name until `release`, or this process ends. False if another holds it."""

    def release(self, name: str) -> None: ...


def is_in_use(path: Path, error: OSError) -> bool:
    """Whether the error is Windows' refusal of a file that another program has open."""
    if getattr(error, "winerror", None) in _SHARING_VIOLATIONS:
        return True
    # Opening and renaming report it as a plain denial, although the file is not read-only.
    denied = sys.platform == "win32" and error.errno == errno.EACCES
    return denied and os.path.isfile(path) and os.access(path, os.W_OK)  # noqa: PTH113 - it never raises


@contextmanager
def disk_errors(path: Path) -> Iterator[None]:
    """Turn the system's errors about a path into the node's own."""
    try:
        yield
    except OSError as error:
        if is_in_use(path, error):
            raise NodeError("file-in-use", str(path)) from error
        if reason := _REASONS.get(error.errno):
            raise NodeError(reason, str(path)) from error
        raise NodeError("disk-error", f"{path}: {error.strerror or error}") from error


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _open_to_append(path: Path) -> BinaryIO:
    return open(path, "ab", opener=_private)


def _sync(file: BinaryIO) -> None:
    file.flush()
    if sys.platform == "darwin":
        # On macOS, fsync stops at the drive's cache. Some file systems offer nothing more.
        with suppress(OSError):
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)
            return
    os.fsync(file.fileno())


def _with_retries(attempt: Callable[[], T]) -> T:
    # Windows refuses while another process, such as a listing or a virus scan, reads the file.
    for _ in range(_TRIES):
        with suppress(PermissionError):
            return attempt()
        time.sleep(0.05)
    return attempt()


def _sync_folder(folder: Path) -> None:
    # Windows cannot open a folder and some file systems cannot flush one; both journal names.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _make_folder(folder: Path) -> None:
    for level in reversed((folder, *folder.parents)):
        try:
            if not level.is_dir():
                level.mkdir(mode=0o700, exist_ok=True)
                _sync_folder(level.parent)
        except OSError as error:
            # A root that is no folder is a drive that is not there, whatever the system says.
            if error.errno in _REASONS and level != level.parent:
                raise
            raise NodeError("no-folder", str(folder)) from error


class RealDisk:
    """The `Disk` of this machine. Everything that it creates is readable by its owner only."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._locks: dict[str, BaseFileLock] = {}

    def read(self, name: str) -> bytes | None:
        # A list of games reads thousands of small files, and a Path costs more than the reading.
        try:
            with open(f"{self._root}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                return file.read()
        except FileNotFoundError:
            return None
        except OSError:
            with disk_errors(self._root / name):
                raise

    def append(self, name: str, data: bytes, *, durable: bool) -> None:
        path = self._root / name
        with disk_errors(path), _with_retries(partial(_open_to_append, path)) as file:
            file.write(data)
            if durable:
                _sync(file)

    def replace(self, name: str, data: bytes) -> None:
        path = self._root / name
        draft = path.with_name(path.name + ".new")
        with disk_errors(path):
            _make_folder(path.parent)
            with open(draft, "wb", opener=_private) as file:
                file.write(data)
                _sync(file)
            _with_retries(partial(draft.replace, path))
            _sync_folder(path.parent)

    def remove(self, name: str) -> None:
        with disk_errors(self._root / name):
            (self._root / name).unlink(missing_ok=True)

    def claim(self, name: str) -> bool:
        if name not in self._locks:
            import filelock  # It is slow to load, and the menu needs no lock.

            path = self._root / name
            lock = filelock.FileLock(path, mode=0o600, thread_local=False)
            with disk_errors(path):
                _make_folder(path.parent)
                try:
                    # Long enough to outlast a listing, which takes each lock for an instant.
                    lock.acquire(timeout=0.03, poll_interval=0.01)
                except filelock.Timeout:
                    return False
            self._locks[name] = lock
        return True

    def release(self, name: str) -> None:
        if lock := self._locks.pop(name, None):
            lock.release()

    def release_all(self) -> None:
        for name in list(self._locks):
            self.release(name)
