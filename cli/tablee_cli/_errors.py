"""Failures in words: each message names the cause and the way out."""

import errno
from pathlib import Path

from tablee_node.errors import NodeError, Reason
from tablee_node.home import Home, is_in_use
from tablee_node.names import clean

from ._text.translator import Translator

_LONGEST_QUOTE = 400
_WRONG_INPUT: tuple[Reason, ...] = (
    "no-such-game",
    "ambiguous-game",
    "bad-interface",
    "interface-down",
    "bad-address",
    "unknown-character",
    "no-character-file",
)
# Their detail is a path, which may start from the home folder.
_ABOUT_STORED_FILES: tuple[Reason, ...] = (
    "missing-save",
    "damaged-save",
    "damaged-identity",
    "newer-save",
)
_SYSTEM_ERRORS: dict[int | None, str] = {
    errno.ENOENT: "missing",
    errno.ENOTDIR: "missing",
    errno.EEXIST: "in-the-way",
    errno.EISDIR: "folder",
    errno.EACCES: "denied",
    errno.EPERM: "denied",
    errno.EROFS: "read-only",
    errno.ENOSPC: "full",
    errno.EDQUOT: "full",
    errno.EFBIG: "full",
    errno.ENAMETOOLONG: "too-long",
}


class CommandError(Exception):
    """A failure whose message is ready to be shown."""

    code = 1


class InputError(CommandError):
    """Wrong usage, or input that cannot be read."""

    code = 2


def printable(text: object) -> str:
    """Untrusted text, such as an argument or a path, made safe to put in a message."""
    return clean(str(text), _LONGEST_QUOTE)


def explain(t: Translator, error: NodeError) -> str:
    is_path = error.reason in _ABOUT_STORED_FILES
    detail = Home.default().data / error.detail if is_path else error.detail
    return t(f"errors.node.{error.reason}", detail=printable(detail))


def exit_code(error: NodeError) -> int:
    return InputError.code if error.reason in _WRONG_INPUT else CommandError.code


def system_words(t: Translator, error: OSError, path: Path | None = None) -> str:
    """The system's error about that path, in the player's language if it is a common one."""
    if path and is_in_use(path, error):
        return t("errors.system.in-use")
    if name := _SYSTEM_ERRORS.get(error.errno):
        return t(f"errors.system.{name}")
    return printable(error.strerror or error)


def cannot_read(t: Translator, path: Path, error: OSError) -> str:
    return t("errors.cannot-read", path=printable(path), cause=system_words(t, error, path))


def cannot_write(t: Translator, path: Path, error: OSError) -> str:
    return t("errors.cannot-write", path=printable(path), cause=system_words(t, error, path))
