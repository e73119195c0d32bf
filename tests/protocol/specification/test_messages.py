"""The specification gives the fields of each message, in their order."""

import re
from typing import get_args

import pytest

from tablee_node._core.links import messages

from .test_specification import PAGE

NETWORK = PAGE.split("\n## The network\n")[1].split("\n## ")[0]
TAGGED = (*get_args(messages.Message), *get_args(messages.Draft), messages.Presence, messages.Chat)


@pytest.mark.parametrize(
    "kind", [*TAGGED, messages.Position, messages.Signature, messages.CompanionStatus]
)
def test_page_has_the_array_with_every_field(kind):
    tag = kind.__struct_config__.tag
    items = [f'"{tag}"'] * bool(tag) + list(kind.__struct_fields__)
    assert f"[{', '.join(items)}]" in NETWORK


def test_page_gives_every_reason_for_a_denial():
    rows = NETWORK.split("| Reason | When |\n")[1].split("\n\n")[0].splitlines()
    reasons = [word for row in rows for word in re.findall(r"`(.+?)`", row.split("|")[1])]
    assert sorted(reasons) == sorted(get_args(messages.Denial))
