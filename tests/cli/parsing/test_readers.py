"""Properties of the readers of arguments and addresses."""

from functools import partial
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tablee_cli._commands._arguments import parse
from tablee_cli._commands.options import COMMANDS, OPTIONS
from tablee_cli._errors import InputError
from tablee_cli._parsing.addresses import read_address, read_port, read_target
from tablee_cli._parsing.characters import read_bots
from tablee_cli._parsing.games import read_game, read_rules
from tablee_cli._parsing.values import read_head, read_language, read_name, read_pace
from tablee_cli._text.translator import LANGUAGES, Translator
from tablee_node import characters
from tablee_node.intents import Address
from tablee_node.names import clean, fingerprint
from tablee_protocol.huit import HUIT

t = Translator("en")
LONG_NUMBER = "9" * 5000  # Python refuses to convert so many digits.
PIECES = [
    *".,:;=-/[]es²٣１é…'\"\\~",
    *("0", "1", "192", "168", "256", "7878", "99999", "--", "::", "0x"),
    *("localhost", ".local", "http://", "stack", "target", "on", "odile", "bffe", ".py"),
    *(" ", "\n", "\0", "\x1b[2J", "\u202e", "\udce9", "\ud83d", LONG_NUMBER),
]
TEXTS = st.text(st.characters()) | st.lists(st.sampled_from(PIECES), max_size=9).map("".join)
WORDS = TEXTS | st.sampled_from(
    [*(command.name for command in COMMANDS), *(f"--{option}" for option in OPTIONS), "-o", "-"]
)
READERS = {
    "address": read_address,
    "target": read_target,
    "port": read_port,
    "name": read_name,
    "game": read_game,
    "language": read_language,
    "pace": read_pace,
    "head": read_head,
    "rules": lambda t, text: read_rules(t, HUIT, [text]),
    # With no colon, since what follows one would be imported.
    "bots": lambda t, text: read_bots(t, text.replace(":", ""), HUIT, HUIT.seats, Random(0)),
}
PORTS = st.integers(1, 65535)


def check_reads_or_complains(read):
    try:
        read()
    except InputError as error:
        lines = str(error).split("\n")
        assert lines[0]
        assert lines == [clean(line, 10**4) for line in lines]


@pytest.mark.parametrize("reader", READERS.values(), ids=READERS)
@settings(max_examples=50)
@given(text=TEXTS, language=st.sampled_from(LANGUAGES))
@example(f"1.1.1.{LONG_NUMBER}", "en")
@example(f"papa:{LONG_NUMBER}", "en")
def test_any_text_gives_a_value_or_a_printable_complaint(reader, text, language):
    check_reads_or_complains(partial(reader, Translator(language), text))


@given(st.lists(WORDS, max_size=6))
def test_any_command_line_gives_a_command_or_a_printable_complaint(words):
    check_reads_or_complains(partial(parse, t, words))


@given(st.sampled_from(["name", "table", "log"]), TEXTS)
def test_a_value_after_an_equals_sign_arrives_whole(option, value):
    assert parse(t, ["host", f"--{option}={value}", "rami"]).all(option) == [value]


@given(st.ip_addresses(v=4).map(str) | st.sampled_from(["localhost", "papa-pc.local"]), PORTS)
def test_an_address_that_is_shown_reads_back(host, port):
    address = Address(host, port)
    for typed in (str(address), f"tablee join {address}", f"“{address}”.", f"« {address} »"):
        assert read_address(t, typed) == read_target(t, typed) == address


@given(TEXTS)
def test_an_address_a_name_or_a_character_that_was_read_reads_the_same_again(text):
    for reader in (read_address, read_name):
        try:
            value = reader(t, text)
        except InputError:
            continue
        assert reader(t, str(value)) == value
    if not any("\ud800" <= char <= "\udfff" for char in text):
        spec = characters.resolve(f"{text}.py:bot")
        assert characters.resolve(spec) == spec


@given(st.binary(min_size=32, max_size=32), st.sampled_from([[], ["bffe"], ["game.tablee"]]))
def test_a_head_that_is_shown_reads_back_with_or_without_quotes(head, log):
    shown = {head.hex(): head, head.hex(" ", 2): head, f"{fingerprint(head)}…": head[:8]}
    for text, meant in shown.items():
        for typed in ([text], text.split()):
            arguments = parse(t, ["verify", "--expect", *typed, *log])
            arguments = arguments.with_spare_word(log.__contains__)
            assert arguments.read("expect", partial(read_head, t)) == meant
            assert arguments.argument == next(iter(log), None)


@given(st.floats(0, 3600))
def test_a_pace_that_is_saved_reads_back(pace):
    assert read_pace(t, str(pace)) == pace
