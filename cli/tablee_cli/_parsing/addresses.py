"""Reading addresses, ports and interfaces as people type or paste them."""

import re
import unicodedata

from tablee_node.errors import NodeError
from tablee_node.intents import DEFAULT_PORT, Address
from tablee_node.interfaces import LocalNetwork, live_addresses
from tablee_node.targets import PORTS, host_and_port, is_meant_as_address, is_numeric_host

from .._errors import InputError, printable
from .._text.translator import Translator
from .values import read_name, read_whole


def _tidied(text: str) -> str:
    """Without what comes along when an address is copied from a screen or a message."""
    text = " ".join(unicodedata.normalize("NFKC", printable(text)).split())
    text = re.sub(r"(?i)^(tablee (join|watch) |\w+://)", "", text.strip(" \"'«»“”<>"))
    return text.rstrip("/. \"'»”>")


def read_address(t: Translator, text: str) -> Address:
    """``HOST:PORT``, or a host alone for the usual port. Raises InputError."""
    if (parts := host_and_port(_tidied(text))) is None:
        raise InputError(t("errors.address", text=printable(text)))
    host, port = parts
    return Address(host, read_whole(t, port, "port", PORTS) if port else DEFAULT_PORT)


def read_target(t: Translator, text: str) -> str | Address:
    """An address if it looks like one, and otherwise a table's name."""
    return read_address(t, text) if is_meant_as_address(_tidied(text)) else read_name(t, text)


def read_port(t: Translator, text: str) -> int:
    """A port to listen on; 0 lets the system choose."""
    return read_whole(t, text, "--port", range(PORTS.stop))


def read_interface(t: Translator, text: str) -> str:
    """One of this machine's interfaces, by its name or by one of its IPv4 addresses."""
    wanted = _tidied(text)
    if is_numeric_host(wanted):
        wanted = read_address(t, wanted).host
    try:
        LocalNetwork(wanted)
    except NodeError as error:
        if error.reason != "bad-interface":
            raise
        choices = [f"{printable(own.name)} ({own.host})" for own in live_addresses()]
        listed = t.join(choices or ["127.0.0.1"], "or")
        raise InputError(t("errors.interface", text=printable(text), choices=listed)) from None
    return wanted
