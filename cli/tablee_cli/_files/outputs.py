"""Files that the player asks for: checked before the work, and written whole or not at all."""

import os
import shutil
import tempfile
from pathlib import Path

from tablee_node.home import OWN_NAMES, Home
from tablee_protocol.wire import LogError, read_records

from .._errors import CommandError, InputError, cannot_write, printable
from .._text.translator import Translator

SETTINGS_NAME = "settings.toml"


def typed_path(text: str) -> Path:
    """A path as typed or pasted: no shell expands the tilde of ``--log=~/game``."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises for an unknown user)


def check_output(t: Translator, home: Home, path: Path, *, for_log: bool = False) -> None:
    """Raises InputError if the path cannot be written, or if writing it would lose a game.

    Only a file that is meant ``for_log`` may be a log already.
    """
    try:
        target = Path(os.path.realpath(path))
        if _is_stored(home, target):
            raise InputError(t("errors.overwrites-stored", path=printable(path)))
        if path.is_dir() or path == Path("-"):
            raise InputError(t("errors.not-a-file", path=printable(path)))
        if path.is_file():
            path.open("ab").close()
            if not for_log and _is_log(path):
                raise InputError(t("errors.overwrites-log", path=printable(path)))
        elif not path.exists():
            # The home is made when a game starts, which is before anything is written to it.
            if target.parent == Path(os.path.realpath(home.data)):
                home.data.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not target.parent.is_dir():
                raise InputError(t("errors.no-folder", path=printable(path.parent)))
            target.touch(exist_ok=False)
            target.unlink()
    except OSError as error:
        raise InputError(cannot_write(t, path, error)) from error


def _is_stored(home: Home, target: Path) -> bool:
    data, config = Path(os.path.realpath(home.data)), Path(os.path.realpath(home.config))
    if target == config / SETTINGS_NAME:
        return True
    return any(target.is_relative_to(data / name) for name in OWN_NAMES)


def _is_log(path: Path) -> bool:
    """Sound or not: a damaged log is still evidence."""
    try:
        with path.open("rb") as file:
            next(read_records(file), None)
    except LogError as error:
        return error.reason != "not-a-log"
    return True


def replace_file(path: Path, data: bytes) -> None:
    """Raises OSError, and then the old content is still there."""
    target = Path(os.path.realpath(path))
    # A device or a pipe cannot be replaced, nor can a file whose folder is read-only.
    if path.exists() and not (path.is_file() and os.access(target.parent, os.W_OK)):
        path.write_bytes(data)
        return
    if target.exists():
        target.open("ab").close()  # A file that is read-only stays so.
    with tempfile.TemporaryDirectory(prefix=".tablee-", dir=target.parent) as folder:
        draft = Path(folder) / "draft"
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def write_output(t: Translator, path: Path, data: bytes) -> None:
    try:
        replace_file(path, data)
    except OSError as error:
        raise CommandError(cannot_write(t, path, error)) from error
