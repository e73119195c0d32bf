"""Dates and lengths of time."""

import time

from .._text.translator import Translator

_UNITS = (("days", 86400), ("hours", 3600), ("minutes", 60))


def ago(t: Translator, when: float) -> str:
    """How long ago that Unix time was."""
    seconds = time.time() - when
    for unit, length in _UNITS:
        if seconds >= length:
            return t(f"lists.ago.{unit}", n=int(seconds // length))
    return t("lists.ago.now")


def date(t: Translator, when: float) -> str:
    """The day of that Unix time, where this computer is."""
    day = time.localtime(when)
    month = t("lists.months").split()[day.tm_mon - 1]
    return f"{day.tm_mday} {month} {day.tm_year}"


def clock(since: float) -> str:
    """The minutes and seconds since that monotonic time."""
    minutes, seconds = divmod(max(0, int(time.monotonic() - since)), 60)
    return f"{minutes}:{seconds:02}"
