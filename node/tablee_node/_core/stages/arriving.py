"""Finding this node's place at a table: a new one, or the one that is stored."""

from msgspec.structs import replace

from tablee_protocol import Charter2, Player, SigningKey
from tablee_protocol.wire import Pledge

from ... import characters, games
from ..._storage.identities import reserve_identity
from ..._storage.records import Companion, SeatRecord2, Secrets, TableRecord
from ..._storage.seat_folder import SeatFolder
from ..._storage.table_file import TableFile
from ...errors import NodeError
from ...intents import Host
from ...names import clean, distinct
from ..context import NodeContext
from ..environment import Environment
from ..limits import MAX_SEATS
from ..links.password import salt_password
from ..table.drafts import BLANK
from ..table.place import Place, already_running


def _first_record(
    environment: Environment, secrets: Secrets, name: str, companions: tuple[Companion, ...] = ()
) -> TableRecord:
    # Solo play stores no pledge, and has nobody from whom to keep its nonces.
    pledge = Pledge(environment.entropy(32) if secrets.room else secrets.seed)
    return TableRecord(secrets, pledge, clean(name) or "?", companions=companions)


def stored_place(context: NodeContext, record: TableRecord) -> Place:
    """The place in the table's file, where ``record`` is written if there is none."""
    if not record.secrets.room:
        return Place(context, record, None)
    disk = context.environment.disk
    file = TableFile.of(disk, record.secrets)
    if not file.claim():
        raise already_running(SeatFolder(disk, record.game) if record.game else None)
    if (stored := file.read()) is None:
        file.write(record)
    return Place(context, stored or record, file)


def open_table(
    context: NodeContext, secrets: Secrets, companions: tuple[Companion, ...], intent: Host
) -> Place:
    game = games.find(intent.game).game
    record = _first_record(context.environment, secrets, intent.name, companions)
    capacity = min(intent.players or MAX_SEATS, game.seats[-1], MAX_SEATS)
    if len(record.keys) > capacity:
        raise NodeError("table-full", clean(intent.table))
    players: list[Player] = []
    for name, key in zip((record.name, *(c.name for c in companions)), record.keys, strict=True):
        players.append(Player(distinct(name, [p.name for p in players]), key, BLANK))
    specs = {}
    for spec in intent.characters[: capacity - len(players)]:
        characters.check(spec)
        called = distinct(clean(characters.display_name(spec)), [p.name for p in players])
        key, specs[called] = secrets.character_key(called).public, spec
        players.append(Player(called, key, BLANK, 0, characters.label(spec)))
    setup = Charter2(
        game=game.name,
        revision=game.revision,
        rules=game.settle(intent.rules),
        players=tuple(players),
        table=clean(intent.table),
    )
    record = replace(
        record,
        secrets=replace(secrets, characters=specs),
        host=context.key,
        setup=setup,
        starts_at=intent.players and min(intent.players, capacity),
    )
    return stored_place(context, record)


def join_table(
    context: NodeContext,
    secrets: Secrets,
    companions: tuple[Companion, ...],
    name: str,
    through: bytes,
) -> Place:
    """``through`` is the key of the node that let this one in: in a first lobby, the host."""
    place = stored_place(context, _first_record(context.environment, secrets, name, companions))
    if place.ledger is None:
        password = secrets.password or place.secrets.password
        place.update(host=through, secrets=replace(place.secrets, password=password))
    place.update(name=clean(name) or "?")
    place.add_companions(companions)
    return place


def watch_table(context: NodeContext, secrets: Secrets, name: str, through: bytes) -> Place:
    record = _first_record(context.environment, secrets, name)
    return Place(context, replace(record, host=through), None)


def record_to_resume(environment: Environment, name: str) -> TableRecord:
    """The table's record for a seat's folder, or for the name of a table's file.

    A seat may have none: it is a solo game, is from format 1, or its table's file is lost.
    """
    disk, folder = environment.disk, SeatFolder(environment.disk, name)
    while later := folder.carried_to():
        folder = later
    record = TableFile.to_resume(disk, folder.name).read() or record_of_seat(environment, folder)
    if record is None:
        raise NodeError("no-such-game", folder.name)
    for secret in (record.secrets.identity, *(each.identity for each in record.companions)):
        reserve_identity(disk, secret)
    return record


def record_of_seat(environment: Environment, folder: SeatFolder) -> TableRecord | None:
    if (seat := folder.record()) is None:
        return None
    secrets, status, key = seat.secrets, folder.status(), SigningKey(seat.secrets.identity).public
    if not isinstance(seat.charter, Charter2):
        secrets = replace(secrets, password=salt_password(secrets.password, secrets.room))
    players = folder.players() or seat.charter.players
    record = _first_record(
        environment, secrets, next((p.name for p in players if p.key == key), "")
    )
    return replace(
        record,
        game=folder.name,
        seated=True,
        companions=seat.companions if isinstance(seat, SeatRecord2) else (),
        known=seat.earlier_keys,
        port=status.port,
        peers=status.peers,
    )
