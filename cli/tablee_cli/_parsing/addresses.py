"""Reading addresses as people type them, and telling them from tables' names."""

import re
import unicodedata

from tablee_node.errors import NodeError
from tablee_node.intents import DEFAULT_PORT, Address
from tablee_node.interfaces import LocalNetwork, live_addresses

from .._errors import InputError, printable
from .._text.translator import Translator
from .values import read_name, read_whole

_PORTS = range(1, 2**16)
_FIRST_USER_PORT = 1024
# A French keypad types a comma for the dot.
_NUMERIC = re.compile(r"([0-9]+(?: ?[.,] ?[0-9]+){2,})(?:(?: ?[:;] ?| )(\S*))?")
_NAMED = re.compile(r"([a-z0-9][\w.-]*)(?: ?: ?(\S*))?", re.ASCII | re.IGNORECASE)
_MEANT_AS_ADDRESS = re.compile(
    r"""(?xi)
    [0-9]+ (\ ?[.,]\ ?[0-9]+){3,} (\ ?[:;].* | \ [0-9]+)? $  # Four numbers,
    | [0-9]+ (\.[0-9]+){2} :                               # three and a port,
    | 192\.168\.                                           # a home network's start,
    | \[? [0-9a-f:]* :: [0-9a-f:]+ (\].*)? $               # or IPv6, which is refused.
    """
)


def _tidied(text: str) -> str:
    """Without what comes along when an address is copied from a screen or a message."""
    text = " ".join(unicodedata.normalize("NFKC", printable(text)).split())
    text = re.sub(r"(?i)^(tablee (join|watch) |\w+://)", "", text.strip(" \"'«»“”<>"))
    return text.rstrip("/. \"'»”>")


def _ip(t: Translator, text: str) -> str:
    numbers = [int(part) for part in re.split("[.,]", text)]
    if len(numbers) != 4 or max(numbers) > 255:
        raise InputError(t("errors.address", text=printable(text)))
    return ".".join(map(str, numbers))


def read_address(t: Translator, text: str) -> Address:
    """``HOST:PORT``, or a host alone for the usual port. Raises InputError."""
    tidy = _tidied(text)
    if found := _NUMERIC.fullmatch(tidy):
        host = _ip(t, found[1])
    elif (found := _NAMED.fullmatch(tidy)) and _is_host_name(found[1]):
        host = found[1].lower()
    else:
        raise InputError(t("errors.address", text=printable(text)))
    return Address(host, read_whole(t, found[2], "port", _PORTS) if found[2] else DEFAULT_PORT)


def _is_host_name(text: str) -> bool:
    labels = text.split(".")
    mistyped_ip = labels[-1].isdigit() or (len(labels) > 1 and labels[-1][:1].isdigit())
    return all(0 < len(label) < 64 for label in labels) and not mistyped_ip


def read_target(t: Translator, text: str) -> str | Address:
    """An address if it looks like one, and otherwise a table's name, such as ``Salle:2``."""
    tidy = _tidied(text)
    if _MEANT_AS_ADDRESS.match(tidy):
        return read_address(t, text)
    if named := _NAMED.fullmatch(tidy):
        host, port = named[1].lower(), named[2] or ""
        local = host == "localhost" or host.endswith(".local")
        if local or (port.isdecimal() and ("." in host or int(port) >= _FIRST_USER_PORT)):
            return read_address(t, text)
    return read_name(t, text)


def read_port(t: Translator, text: str) -> int:
    """A port to listen on; 0 lets the system choose."""
    return read_whole(t, text, "--port", range(_PORTS.stop))


def read_interface(t: Translator, text: str) -> str:
    """One of this machine's interfaces, by its name or by one of its IPv4 addresses."""
    wanted = _tidied(text)
    if (found := _NUMERIC.fullmatch(wanted)) and not found[2]:
        wanted = _ip(t, found[1])
    try:
        LocalNetwork(wanted)
    except NodeError as error:
        if error.reason != "bad-interface":
            raise
        choices = [f"{printable(own.name)} ({own.host})" for own in live_addresses()]
        listed = t.join(choices or ["127.0.0.1"], "or")
        raise InputError(t("errors.interface", text=printable(text), choices=listed)) from None
    return wanted
