"""One encoding for each value, sound keys, and the charter's own checks."""

import tracemalloc
from types import MappingProxyType

import pytest
from msgspec.structs import replace

from tablee_protocol import Card, Charter, Player, Referee, Sequel, SigningKey, huit, wire
from tests.protocol.support import Table

FIELD = 2**255 - 19
ORDER_EIGHT = 2707385501144840649318225287225658788936804267575313519463743609750303402022


@pytest.mark.parametrize("sign", [0, 1])
@pytest.mark.parametrize(
    "y", [0, 1, FIELD - 1, ORDER_EIGHT, FIELD - ORDER_EIGHT, FIELD, FIELD + 1, FIELD + 3]
)
def test_small_order_and_non_canonical_keys_are_refused(y, sign):
    key = (y + (sign << 255)).to_bytes(32, "little")
    assert not wire.is_sound_key(key)
    with pytest.raises(ValueError, match="sound"):
        Player("Léa", key, bytes(32))
    with pytest.raises(wire.DecodeError):
        wire.decode(wire.encode(("Léa", key, bytes(32), None, None)), Player)


def test_ordinary_keys_are_sound():
    assert all(wire.is_sound_key(SigningKey(bytes([i]) * 32).public) for i in range(50))
    assert not wire.is_sound_key(SigningKey(bytes(32)).public[:31])


def test_a_decoding_error_says_where_in_the_value_it_is():
    with pytest.raises(wire.DecodeError, match=r"`\$\[1\]`"):
        wire.decode(wire.encode((1, "two")), tuple[int, ...])


def test_a_charters_rules_may_be_any_mapping():
    charter = Table().referee.charter
    same = replace(charter, rules=MappingProxyType(dict(charter.rules)))
    assert Referee(same, [huit.HUIT]).id == charter.id


def test_signature_holds_for_its_tag_and_parts_alone():
    key = SigningKey(bytes(32))
    signature = key.sign("a", b"b", b"c")
    assert wire.is_signed(key.public, signature, "a", b"b", b"c")
    for other in [("b", b"b", b"c"), ("a", b"bc"), ("ab", b"c"), ("a", b"b", b"c", b"")]:
        assert not wire.is_signed(key.public, signature, *other)
        assert wire.digest(*other) != wire.digest("a", b"b", b"c")
    s = int.from_bytes(signature[32:], "little") + 2**252 + 27742317777372353535851937790883648493
    assert not wire.is_signed(
        key.public, signature[:32] + s.to_bytes(32, "little"), "a", b"b", b"c"
    )


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"", int),
        (b"\xcc\x01", int),
        (b"\xd0\x01", int),
        (b"\xc3", int),
        (b"\x01", bool),
        (b"\x01\x01", int),
        (b"\xca\x3f\x80\x00\x00", int),
        (b"\xd9\x01a", str),
        (b"\xa1\xff", str),
        (b"\xc4\x01a", str),
        (b"\xa4YQ==", bytes),
        (b"\xc5\x00\x01a", bytes),
        (b"\xdc\x00\x01\x01", tuple[int, ...]),
        (b"\xdc\x01\x01" + b"\x01" * 257, tuple[int, ...]),
        (b"\x82\xa1a\x01\xa1a\x01", dict[str, int]),
        (b"\x81\x90\x01", dict[str, int]),
        (b"\xd6\xff\x00\x00\x00\x01", int),
        (b"\xc7\x00\x01", tuple[int, bytes]),
        (b"\x91" * 5000 + b"\x01", tuple[int, ...]),
        (b"\xc1", int),
        (b"\x92\xa4play\xa2AS", huit.Play),
        (b"\x95\xa4play\xa2AS\xc0\xc2\x00", huit.Play),
        (b"\x94\xa4play\xa21S\xc0\xc2", huit.Play),
        (b"\x94\xa4play\x01\xc0\xc2", huit.Play),
        (b"\x94\xa4play\xa28S\xa1X\xc2", huit.Play),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_anything_but_the_one_encoding_is_refused(data, kind):
    with pytest.raises(wire.DecodeError):
        wire.decode(data, kind)


def test_move_comes_back_with_its_types():
    move = wire.decode(b"\x94\xa4play\xa2AS\xc0\xc2", huit.Play)
    assert move == huit.Play(Card("AS"))
    assert move.card is Card("AS")


@pytest.mark.parametrize("header", [b"\xdc\x01\x00", b"\xdc\xff\xff", b"\xdd\x7f\xff\xff\xff"])
def test_nested_array_headers_take_little_memory(header):
    tracemalloc.start()
    with pytest.raises(wire.DecodeError):
        wire.decode(header * 6000, Charter)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 2**20


@pytest.mark.parametrize("name", ["x" * 41, "a\nb", "\x1b[2J", "a\x9b", "L\udce9a"])
def test_name_is_short_and_has_no_control_character(name):
    with pytest.raises(ValueError, match="a name"):
        Player(name, SigningKey(bytes(32)).public, bytes(32))


def test_charter_checks_its_seats():
    charter = Table().charter
    one, other = charter.players
    crowd = tuple(Player("x", SigningKey(bytes([i]) * 32).public, bytes(32)) for i in range(17))
    for change, message in [
        ({"players": (one, one)}, "key of its own"),
        ({"players": crowd}, "at most 16"),
        ({"players": (one, replace(other, runner=1))}, "run by"),
        ({"players": (one, replace(other, runner=2))}, "run by"),
        ({"continues": Sequel(bytes(32), bytes(32), (0,), ((),))}, "each seat"),
        ({"table": "\x07"}, "a name"),
    ]:
        fields = {name: getattr(charter, name) for name in charter.__struct_fields__}
        with pytest.raises(ValueError, match=message):
            Charter(**fields | change)


def test_game_id_covers_the_whole_charter():
    charter = Table().charter
    one, other = charter.players
    changes = [
        {},
        {"table": "x"},
        {"rules": charter.rules | {"target": 5}},
        {"players": (other, one)},
        {"players": (one, replace(other, name="名" * 40))},
        {"players": (one, replace(other, nonce=bytes(32)))},
        {"players": (one, replace(other, runner=0))},
        {"continues": Sequel(bytes(32), bytes(32), (0, 0), ((), ()))},
    ]
    assert len({replace(charter, **change).id for change in changes}) == len(changes)
