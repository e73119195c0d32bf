"""How an address is written, and how it is told from a table's name, for people and programs."""

import re

PORTS = range(1, 2**16)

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


def is_meant_as_address(text: str) -> bool:
    """Whether it is an address, even a mistyped one, and not a table's name like ``Salle:2``."""
    if _MEANT_AS_ADDRESS.match(text):
        return True
    if not (named := _NAMED.fullmatch(text)):
        return False
    host, port = named[1].lower(), named[2] or ""
    is_local = host == "localhost" or host.endswith(".local")
    return is_local or (port.isdecimal() and ("." in host or int(port) >= _FIRST_USER_PORT))


def is_numeric_host(text: str) -> bool:
    """Whether it is written like an IPv4 address with no port, even a mistyped one."""
    found = _NUMERIC.fullmatch(text)
    return found is not None and not found[2]


def host_and_port(text: str) -> tuple[str, str] | None:
    """An address's host and what stands for its port, which may be empty. None for any other."""
    if found := _NUMERIC.fullmatch(text):
        numbers = [int(part) for part in re.split("[.,]", found[1])]
        is_sound = len(numbers) == 4 and max(numbers) <= 255
        return (".".join(map(str, numbers)), found[2] or "") if is_sound else None
    if (found := _NAMED.fullmatch(text)) and _is_host_name(found[1]):
        return found[1].lower(), found[2] or ""
    return None


def _is_host_name(text: str) -> bool:
    labels = text.split(".")
    mistyped_ip = labels[-1].isdigit() or (len(labels) > 1 and labels[-1][:1].isdigit())
    return all(0 < len(label) < 64 for label in labels) and not mistyped_ip
