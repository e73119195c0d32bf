"""The second verifier's reading of a file: its records, its charter and the verdict.

It follows "Verdicts" in docs/specification.md, except for the log's limit and the checks on the
curve of a player's key.
"""

import json
from contextlib import suppress
from functools import partial

from .stranger import UNREADABLE, Log, VerdictError, read, read_body, sha, unpack
from .stranger_games import GAMES
from .stranger_seatings import AfreshError, check_players, follow, is_hash, is_text

HEADER = b"\x92\xa6tablee\x01"
SUITE = "secp256k1-bg12-ed25519-sha256"

# By a value's first byte: how many bytes follow it, or how many bytes its length takes.
FIXED = {0xC0: 0, 0xC2: 0, 0xC3: 0, 0xCA: 4, 0xCB: 8}
FIXED |= dict(zip(range(0xCC, 0xD9), (1, 2, 4, 8, 1, 2, 4, 8, 2, 3, 5, 9, 17), strict=True))
STRINGS = {0xC4: 1, 0xC5: 2, 0xC6: 4, 0xD9: 1, 0xDA: 2, 0xDB: 4}
EXTENSIONS = {0xC7: 1, 0xC8: 2, 0xC9: 4}
ARRAYS, MAPS = {0xDC: 2, 0xDD: 4}, {0xDE: 2, 0xDF: 4}
LENGTHS = STRINGS | EXTENSIONS | ARRAYS | MAPS


def is_unfinished_value(data):
    """Whether the bytes start a msgpack value, of any kind, and do not finish it."""
    at, wanted = 0, 1
    while wanted and at < len(data):
        first, width = data[at], LENGTHS.get(data[at], 0)
        length = int.from_bytes(data[at + 1 : at + 1 + width])
        at, wanted = at + 1 + width, wanted - 1
        if first == 0xC1:
            return False
        if 0x80 <= first < 0xA0:
            wanted += (first & 15) * (2 if first < 0x90 else 1)
        elif 0xA0 <= first < 0xC0:
            at += first & 31
        elif first in ARRAYS or first in MAPS:
            wanted += length * (2 if first in MAPS else 1)
        else:
            at += FIXED.get(first, length + (first in EXTENSIONS))
    return bool(wanted) or at > len(data)


def records(data):
    """The content of each record, then "torn" or "bad-record" if the file does not end there."""
    at = len(HEADER)
    while at < len(data):
        width = {0xC4: 1, 0xC5: 2}.get(data[at], 0)
        start = at + 1 + width
        size = int.from_bytes(data[at + 1 : start])
        at = start + size
        if start > len(data):
            yield "torn"
        elif not width or size > 32_768 or (width == 2 and size < 256):
            yield "bad-record"
            return
        elif at > len(data):
            yield "torn" if is_unfinished_value(data[start:][:-64]) else "bad-record"
        else:
            yield data[start:at]


def read_charter(data, header):
    """The charter, if it passes the checks that need no game."""
    try:
        charter = unpack(data)
        version, suite, game, revision, rules, players, table, sequel, *later = charter
        assert len(later) == header - 1
        if follows := header == 2 and later[0] is not None:
            earlier, head, scored = later[0]
            assert all([is_hash(earlier), is_hash(head), scored is None or is_hash(scored)])
        assert header == 1 or sequel is None or (follows and sequel[:2] == [earlier, head])
        assert type(version) is type(revision) is int
        assert all(map(is_text, [suite, game, table, *rules]))
        assert all(type(value) is int or is_text(value) for value in rules.values())
        check_players(players)
        assert sequel is None or len(sequel[2]) == len(sequel[3]) == len(players)
    except UNREADABLE:
        raise VerdictError("damaged", "bad-charter") from None
    return charter


def set_up(data):
    """The game that the file holds, and the fields of the verdict that name it."""
    if data[:8] != HEADER[:8] or data[8:9] not in (b"\x01", b"\x02"):
        newer = data[:8] == HEADER[:8] and data[8:9] > b"\x02"
        raise VerdictError("unreadable", "newer-format" if newer else "not-a-log")
    rest = records(data)
    first = next(rest, "torn")
    if isinstance(first, str):
        raise VerdictError("unreadable" if first == "torn" else "damaged", first)
    charter = read_charter(first, data[8])
    version, suite, name, revision, rules, players, _, sequel = charter[:8]
    named = {"id": sha("charter", first), "charter": charter}
    if (version, suite, revision) != (data[8], SUITE, 1) or name not in GAMES:
        entry = next(rest, None)
        body = isinstance(entry, bytes) and read_body(entry)
        if body and body[0] != named["id"]:
            raise VerdictError("damaged", "bad-charter")
        raise VerdictError("unreadable", "unknown-game", **named)
    game = GAMES[name](Log(version, named["id"], players, rest), rules, sequel)
    game.log.on_seating = partial(follow, game)
    if not game.suits_the_charter():
        raise VerdictError("damaged", "bad-charter")
    return game, named


def verdict(data):
    """The verdict on a file, in the shape of the samples' verdicts. Players are given as keys."""
    unknown = ["id", "charter", "head", "rounds", "totals", "winners", "culprit", "step", "reason"]
    found, game = dict.fromkeys(unknown) | {"kind": "finished", "awaiting": []}, None
    try:
        game, named = set_up(data)
        found |= named
        game.log.step(game.playing, "malformed", lambda seat, start, payload: read(payload, 0, 0))
        while game.winners is None:
            with suppress(AfreshError):
                game.run()
        game.log.next_entry([])
    except VerdictError as stop:
        found |= stop.fields
    if game:
        found |= {"head": game.log.head, "rounds": game.rounds}
        found |= {"totals": game.totals, "winners": game.winners}
    if game and game.log.version == 2:
        found |= {"players": [player[1] for player in game.log.players], "seatings": game.seatings}
        found.setdefault("culprit_key", None)
    return json.loads(json.dumps(found, default=bytes.hex))
