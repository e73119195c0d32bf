"""The codec's promises, for any value and any bytes."""

from typing import Any

import msgpack
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tablee_protocol import (
    JOKER,
    PACK,
    SUITS,
    Charter,
    Leaver,
    Player,
    Sequel,
    SigningKey,
    huit,
    rami,
)
from tablee_protocol._log.entry import Body
from tablee_protocol.wire import DecodeError, decode, encode

integers = st.integers(-(2**63), 2**64 - 1)
naturals = st.integers(0, 2**64 - 1)
hashes = st.binary(min_size=32, max_size=32)
names = st.text("a é名🂡", max_size=40)  # Characters of each length in UTF-8.
cards = st.sampled_from([*PACK, JOKER])


def tuples_of(items, least=0, most=3):
    return st.lists(items, min_size=least, max_size=most).map(tuple)


@st.composite
def charters(draw):
    seats = draw(st.integers(1, 3))
    keys = [SigningKey(bytes([seat]) * 32).public for seat in range(seats)]
    sequels = st.builds(
        Sequel,
        hashes,
        hashes,
        tuples_of(integers, seats, seats),
        tuples_of(tuples_of(integers), seats, seats),
        tuples_of(st.builds(Leaver, names, hashes)),
    )
    return Charter(
        game=draw(names),
        revision=draw(integers),
        rules=draw(st.dictionaries(names, integers | names, max_size=3)),
        players=tuple(Player(draw(names), key, draw(hashes)) for key in keys),
        continues=draw(st.none() | sequels),
    )


plain_values = st.recursive(
    st.none() | st.booleans() | integers | names | st.binary(max_size=300),
    lambda inner: tuples_of(inner) | st.dictionaries(names, inner, max_size=3),
    max_leaves=8,
)
VALUES = {
    Charter: charters(),
    Body: st.builds(Body, hashes, naturals, hashes, naturals, st.binary(max_size=300)),
    huit.Play | huit.Draw: st.just(huit.Draw())
    | st.builds(huit.Play, cards, st.sampled_from([None, *SUITS]), st.booleans()),
    rami.Lay | rami.Add: st.builds(rami.Lay, tuples_of(cards))
    | st.builds(rami.Add, integers, tuples_of(cards), st.booleans()),
    Any: plain_values,
}
typed_values = st.one_of(st.tuples(st.just(kind), values) for kind, values in VALUES.items())


def assert_refused_or_the_one_encoding(data, kind):
    try:
        value = decode(data, kind)
    except DecodeError:
        return
    assert encode(value) == data


def longer_forms(value):
    """Other msgpack for the same plain value, each with one item written at greater length."""
    if type(value) is int and -(2**31) <= value < 2**63:
        yield b"\xd3" + value.to_bytes(8, signed=True)
    elif isinstance(value, str):
        yield b"\xdb" + len(value.encode()).to_bytes(4) + value.encode()
    elif isinstance(value, bytes):
        yield b"\xc6" + len(value).to_bytes(4) + value
    elif isinstance(value, list | dict):
        is_map = isinstance(value, dict)
        items = [item for pair in value.items() for item in pair] if is_map else value
        parts = list(map(msgpack.packb, items))
        body = b"".join(parts)
        yield (b"\xdf" if is_map else b"\xdd") + len(value).to_bytes(4) + body
        header = msgpack.packb(value).removesuffix(body)
        for place, item in enumerate(items):
            for longer in longer_forms(item):
                yield b"".join([header, *parts[:place], longer, *parts[place + 1 :]])


@given(typed_values)
def test_value_comes_back_from_its_encoding(typed):
    kind, value = typed
    # Unlike ==, the repr tells True from 1.
    assert repr(decode(encode(value), kind)) == repr(value)


@given(typed_values)
def test_no_other_msgpack_for_a_value_is_read(typed):
    kind, value = typed
    data = encode(value)
    plain = msgpack.unpackb(data)
    for other in longer_forms(plain):
        assert msgpack.unpackb(other) == plain
        with pytest.raises(DecodeError):
            decode(other, kind)
    for other in (data[:-1], data + b"\xc0"):
        with pytest.raises(DecodeError):
            decode(other, kind)


@given(st.binary(max_size=40) | plain_values.map(encode))
@example(b"\x81\xc4\x00\x01")
@example(b"\xc7\x00\xff")
def test_any_bytes_give_a_value_or_a_decode_error(data):
    for kind in VALUES:
        assert_refused_or_the_one_encoding(data, kind)


@pytest.mark.parametrize("level", [b"\x91", b"\x81\xa1a"])
def test_deep_nesting_never_raises_a_recursion_error(level):
    """It is past Python 3.11's limit, which Hypothesis raises, so no property can find this."""
    assert_refused_or_the_one_encoding(level * 1020 + b"\x01", Any)


@given(typed_values, naturals, st.integers(0, 2), st.binary(max_size=3))
def test_altered_encoding_gives_a_value_or_a_decode_error(typed, place, removed, added):
    kind, value = typed
    data = encode(value)
    place %= len(data)
    assert_refused_or_the_one_encoding(data[:place] + added + data[place + removed :], kind)
