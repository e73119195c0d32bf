"""Resuming: finding what a seat's own last signature covers, among the records that it stored."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from ._log.charter import Charter
from ._log.codec import DecodeError
from ._log.entry import Entry
from ._log.keys import SigningKey
from ._referee.chain import step_hash
from ._referee.referee import Referee, progress_of
from ._referee.seating import is_seating, read_certified


def recall(referee: Referee, copies: Iterable[Iterable[bytes]], keys: Iterable[SigningKey]) -> None:
    """Before a node gives a new referee the records that it stored, spare what it has checked.

    A seat signs only once its referee has checked all that came before, and its entry holds the
    hash of all that. So the proofs that precede the last entry by one of ``keys`` are not checked
    again. Nor is the signature of such an entry, if two of the stored ``copies`` hold the very same
    bytes: the hash leaves signatures out, and would not show damage to one.

    Moves and openings are judged as ever. If the records do not all form one chain from the charter
    to that entry, nothing is spared. No bytes make it raise.
    """
    held = Counter(data for records in copies for data in dict.fromkeys(records))
    try:
        covered = _covered(referee.charter, held, {key.public for key in keys})
    except DecodeError:
        return
    progress = progress_of(referee)
    progress.vouched.update(entry.identity for entry in covered)
    progress.authentic.update({entry.data: entry for entry in covered if held[entry.data] > 1})


def _covered(charter: Charter, records: Iterable[bytes], ours: Collection[bytes]) -> list[Entry]:
    """The entries that our last signature covers. Raises DecodeError."""
    game = charter.id
    players = {game: charter.players}
    closed: dict[bytes, tuple[bytes, list[Entry]]] = {}  # By its hash: a step's parent and entries.
    following = defaultdict[bytes, list[Entry]](list)
    last: tuple[Entry, bytes] | None = None
    for data in records:
        if is_seating(data):
            seating, _ = read_certified(data)
            players[seating.id], closed[seating.id] = seating.players, (seating.head, [])
            continue
        entry = Entry.read(data)
        body, seated = entry.body, players.get(entry.body.game, ())
        following[body.parent].append(entry)
        is_ours = body.seat < len(seated) and seated[body.seat].key in ours
        if is_ours and (last is None or body.step > last[0].body.step):
            last = entry, seated[body.seat].key
    for parent, entries in following.items():
        entries.sort(key=lambda entry: entry.body.seat)
        closed[step_hash(parent, (entry.identity for entry in entries))] = parent, entries
    is_whole = all(parent == game or parent in closed for parent in following)
    if not (is_whole and last and last[0].is_signed_by(last[1])):
        return []
    covered, head = [], last[0].body.parent
    while head in closed:
        head, entries = closed[head]
        covered += entries
    return covered if head == game else []
