"""Running one command line, under the guard that turns any failure into a sentence."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from importlib.metadata import version

from tablee_node import games
from tablee_node.errors import NodeError

from ._commands._arguments import parse, typed_language
from ._commands._help import help_text
from ._errors import CommandError, exit_code, explain, printable, system_words
from ._loading import loading
from ._parsing.values import language_of, read_language
from ._session import Session, system_language
from ._terminal.output import prepare_streams, warn
from ._text.translator import Translator


def run(argv: Sequence[str] | None) -> int:
    prepare_streams()
    argv = sys.argv[1:] if argv is None else argv
    t = Translator(system_language())
    try:
        session = Session.open(language_of(typed_language(argv) or ""))
        t = session.t
        return _dispatch(session, argv)
    except CommandError as error:
        warn(str(error))
        return error.code
    except NodeError as error:
        warn(explain(t, error))
        return exit_code(error)
    except BrokenPipeError:  # The reader has seen enough, as `head` does.
        return CommandError.code
    except KeyboardInterrupt:
        warn("", t("errors.interrupted"))
        raise
    except Exception as error:
        if os.environ.get("TABLEE_DEBUG"):
            raise
        warn(_unforeseen(t, error))
        return CommandError.code
    finally:
        _drop_unwritable_output()


def _dispatch(session: Session, argv: Sequence[str]) -> int:
    t = session.t
    arguments = parse(t, argv)
    arguments.read("lang", lambda text: read_language(t, text))
    if arguments.has("help"):
        session.say(*help_text(t, arguments.command))
        return 0
    if arguments.has("version"):
        session.say(f"tablee {version('tablee')}")
        return 0
    if session.problems:
        warn(*session.problems, t("settings.ignored"))
    session.plain |= arguments.has("plain")
    # Each command loads only what it needs: `verify` starts with no console and no network.
    with loading():
        command = import_module(f"._commands.{arguments.command.name or 'menu'}", __package__)
    try:
        return int(command.run(session, arguments))
    finally:
        session.close()


def _unforeseen(t: Translator, error: Exception) -> str:
    cause = printable(f"{type(error).__name__}: {error}")
    if game := games.culprit(error):
        return explain(t, NodeError("broken-game", f"{game} ({cause})"))
    if not isinstance(error, OSError):
        return t("errors.unexpected", cause=cause)
    if error.filename:
        return t(
            "errors.file-failure", path=printable(error.filename), cause=system_words(t, error)
        )
    return t("errors.system-failure", cause=system_words(t, error))


def _drop_unwritable_output() -> None:
    """Python flushes again as it exits, and would print the same failure in its own words."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
