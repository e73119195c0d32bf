"""The socket that a node listens on."""

import errno
import socket
from collections.abc import Iterable
from contextlib import suppress

from ..errors import NodeError


def listen(host: str, port: int | None, preferred: Iterable[int] = ()) -> socket.socket:
    """Listen on ``port``; with None, on the first preferred one that is free, or else on any.

    An empty ``host`` stands for all of this machine's addresses. Raises NodeError.
    """
    if port is None:
        for candidate in preferred:
            with suppress(OSError):
                return socket.create_server((host, candidate))
    try:
        return socket.create_server((host, port or 0))
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            raise NodeError("port-in-use", str(port)) from None
        raise NodeError("no-network", str(error.strerror)) from None
