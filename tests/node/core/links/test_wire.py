"""The wire fuzzer's targets, on its first inputs and on seeded changes to them."""

from random import Random

from tests.fuzz import wire


def test_no_changed_message_makes_a_node_raise():
    rng, inputs = Random(0), list(wire.first_inputs())
    assert {data[0] for data in inputs} == set(range(len(wire.TARGETS)))
    for data in inputs:
        wire.try_input(data)
        wire.try_input(wire.reshaped(data, rng))
