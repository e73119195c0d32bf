"""The record of format 2: seatings, cuts and two packs."""

from collections import Counter

import pytest

from tablee_protocol import JOKER, PACK
from tests.protocol.support import judged
from tests.samples import make_format_2

from . import stranger_files
from .test_samples import SAMPLES, sample


@pytest.mark.parametrize("name", make_format_2.NAMES)
def test_sample_log_keeps_its_verdict_and_its_export(name):
    log, verdict, events = sample(name)
    assert make_format_2.expected(log) == (verdict, events)
    assert (verdict["kind"], verdict["charter"][0]) == ("finished", 2)


@pytest.mark.parametrize("name", make_format_2.NAMES)
def test_stranger_reaches_the_same_verdict(name):
    log, verdict, _ = sample(name)
    assert stranger_files.verdict(log) == verdict


def test_sample_with_two_packs_deals_every_card_twice():
    deal = sample("two_packs")[2][1]
    dealt = [card for hand in deal["hands"] for card in hand] + [deal["upcard"], *deal["stock"]]
    assert Counter(dealt) == Counter((*PACK, JOKER, JOKER) * 2)


def test_shared_keyboards_games_verify():
    logs = (SAMPLES / "household").glob("games/*/game.tablee")
    kinds = [judged(log.read_bytes()).kind for log in logs]
    assert sorted(kinds) == ["finished", "unfinished"]
