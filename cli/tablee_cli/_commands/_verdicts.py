"""What the commands that show a game make of its verdict."""

from tablee_protocol import Charter, Verdict

from .._errors import CommandError, InputError
from .._session import Session
from .._terminal.output import warn
from .._text.translator import Translator
from .._wording.verdict import explanation, headline


def in_brief(t: Translator, verdict: Verdict) -> str:
    return "\n".join([headline(t, verdict), *explanation(t, verdict)])


def sound_charter(t: Translator, verdict: Verdict) -> Charter:
    """The charter of a log that is as its players signed it. Raises CommandError."""
    if verdict.kind == "unreadable":
        raise InputError(in_brief(t, verdict))
    if verdict.kind == "damaged" or verdict.charter is None:
        raise CommandError(in_brief(t, verdict))
    return verdict.charter


def conclude(session: Session, verdict: Verdict) -> int:
    """Say so if the game was not whole and fair. Only cheating and damage are failures."""
    if verdict.kind != "finished":
        warn(in_brief(session.t, verdict))
    return CommandError.code if verdict.kind in ("cheated", "damaged") else 0
