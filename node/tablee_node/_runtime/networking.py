"""Putting a node on the network: its listening socket, its connections and zeroconf."""

from contextlib import AsyncExitStack

from tablee_protocol import SigningKey

from .._core.environment import Advert
from .._net.connections import Connections
from .._net.listener import listen
from .._net.multicast import Multicast
from .._storage.disk import Disk
from .._storage.table_file import TableFile
from ..errors import NodeError
from ..intents import DEFAULT_PORT, Address, Intent, Join, Options, Resume, Watch
from .real_environment import RealEnvironment

_SPARE_PORTS = 10


async def connect(
    stack: AsyncExitStack,
    environment: RealEnvironment,
    identity: SigningKey,
    intent: Intent,
    options: Options,
) -> Multicast | None:
    """Give the environment a network, until ``stack`` is closed. Raises NodeError.

    Returns the node's zeroconf, if it has one.
    """
    network = environment.network
    if not network.hosts():
        raise NodeError("no-network")
    listener = None
    if not isinstance(intent, Watch):
        host, ports = network.bound_host(), _preferred_ports(environment.disk, intent)
        listener = stack.enter_context(listen(host, options.port, ports))
        environment.port = listener.getsockname()[1]
    multicast = await _start_multicast(stack, environment, intent) if options.zeroconf else None
    environment.connections = Connections(identity, network, environment.core_thread.tell)
    stack.push_async_callback(environment.connections.shut_down)
    if listener:
        environment.connections.listen(listener)
    return multicast


def _preferred_ports(disk: Disk, intent: Intent) -> list[int]:
    """Ports that are easy to remember. A guest leaves free those that a host here may want."""
    ports = list(range(DEFAULT_PORT, DEFAULT_PORT + _SPARE_PORTS))
    match intent:
        case Resume(folder) if table := TableFile.to_resume(disk, folder).read():
            return [table.port, *ports] if table.port else ports
        case Join(target=target):
            dialled = target.port if isinstance(target, Address) else None
            return [port for port in ports if port not in (DEFAULT_PORT, dialled)]
    return ports


async def _start_multicast(
    stack: AsyncExitStack, environment: RealEnvironment, intent: Intent
) -> Multicast | None:
    def on_adverts(adverts: tuple[Advert, ...]) -> None:
        environment.core_thread.tell(lambda core: core.set_adverts(adverts))

    multicast = Multicast(environment.network, environment.port, on_adverts)
    try:
        return await stack.enter_async_context(multicast)
    except NodeError:
        # Hosting, resuming and joining by address all work without multicast.
        if isinstance(intent, Join | Watch) and not isinstance(intent.target, Address):
            raise
        environment.unlisted = True
        return None
