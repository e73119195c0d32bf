"""The wire: the fuzzer's targets on seeded inputs, and the specification's account of it."""

import re
from pathlib import Path
from random import Random
from typing import get_args

from tablee_node._core.links.messages import Chat, Draft, Message, PeerStatus, Presence
from tablee_node._storage.records import TableRecord
from tests.fuzz import wire

PAGE = (Path(__file__).parents[4] / "docs" / "specification.md").read_text(encoding="utf-8")


def test_no_changed_message_makes_a_node_raise():
    rng, inputs = Random(0), list(wire.first_inputs())
    assert {data[0] for data in inputs} == set(range(len(wire.TARGETS)))
    for data in inputs:
        wire.try_input(data)
        wire.try_input(wire.reshaped(data, rng))


def test_the_specification_gives_every_message_and_no_other():
    kinds = (*get_args(Message), *get_args(Draft), Presence, Chat)
    named = re.findall(r'\["(\w+)", ', PAGE.split("\n## The network\n")[1])
    assert set(named) == {kind.__struct_config__.tag for kind in kinds}


def test_the_specification_gives_the_fields_of_a_status_and_of_a_tables_file_in_order():
    for heading, kind in (("### Notes", PeerStatus), ("### A table's file", TableRecord)):
        rows = PAGE.split(f"\n{heading}\n")[1].split("| Field | Value |\n")[1].split("\n\n")[0]
        names = [re.findall(r"`(\w+)`", row.split("|")[1]) for row in rows.splitlines()]
        assert tuple(name for cell in names for name in cell) == kind.__struct_fields__
