"""Telling a move, an event or a state from its fields, for a game that has no words of its own.

Values are told by their types. Only a field's name can show that a number is a seat or a slot,
or that a letter is a suit.
"""

from collections.abc import Collection, Iterator, Mapping
from enum import Enum

from msgspec import Struct
from msgspec.structs import asdict

from tablee_node.names import clean
from tablee_protocol import SUITS, Card, Move

from ._wording import Wording

_SEAT_FIELDS = ("seat", "seats", "player", "dealer", "leader", "winner", "winners")
_SLOT_FIELDS = ("slot", "slots")
_SUIT_WORDS = {"suit", "suits", "trump", "trumps", "led", "asked"}
_LONGEST = 200


def readable(name: object) -> str:
    """A tag or a field's name, as words."""
    return clean(str(name).replace("_", " "))


def tag_of(item: Struct) -> str:
    tag = item.__struct_config__.tag
    return readable(tag if isinstance(tag, str) else type(item).__name__).lower()


def subject_of(words: Wording, item: Struct) -> int | None:
    """The seat that an event is about, if it names one."""
    seat = getattr(item, "seat", None)
    return seat if type(seat) is int and 0 <= seat < len(words.names) else None


def holds_cards(value: object) -> bool:
    if isinstance(value, Struct):
        value = asdict(value)
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, Collection) and not isinstance(value, str | bytes):
        return any(map(holds_cards, value))
    return isinstance(value, Card)


def plain_cards(value: object) -> tuple[Card, ...]:
    """The cards of a value that is one card or a list of them, and holds nothing else."""
    items = value if isinstance(value, tuple | list) else [value]
    cards = tuple(item for item in items if isinstance(item, Card))
    return cards if len(cards) == len(items) else ()


def card_of(item: Struct) -> Card | None:
    """The card that an event is about, if it names just one."""
    cards = [value for value in asdict(item).values() if isinstance(value, Card)]
    return cards[0] if len(cards) == 1 else None


def value_text(words: Wording, field: str, value: object) -> str:
    """Empty for a value that says nothing: None, False, or an empty text or list."""
    match value:
        case None | False:
            return ""
        case True:
            return readable(field)
        case Card():
            return words.card(value)
        case Enum():
            return value_text(words, field, value.value)
        case float():
            return f"{round(value, 2):.15g}"
        case str() if value in SUITS and _SUIT_WORDS.intersection(field.split("_")):
            return words.pip(value)
        case int() if field in _SEAT_FIELDS and 0 <= value < len(words.names):
            return words.name(value)
        case int() if field in _SLOT_FIELDS:
            known = words.faces.get(value)
            return words.card(known) if known else words.text("tablee.some_cards", n=1)
        case bytes():
            return value[:8].hex()
        case Move():
            return told(words, value)
        case Struct():
            return " ".join(field_texts(words, value))
        case Mapping():
            return ", ".join(
                _pair(words, _item_text(words, "", key), _item_text(words, field, item))
                for key, item in value.items()
            )
        case Collection() if not isinstance(value, str):
            texts = [_item_text(words, field, item) for item in value]
            all_cards = all(isinstance(item, Card) for item in value)
            return words.listed(texts) if all_cards else ", ".join(texts)
    return clean(str(value), _LONGEST)  # A move's text comes from an opponent.


def _item_text(words: Wording, field: str, item: object) -> str:
    """Never empty, since an item's place may be what says whose it is."""
    if isinstance(item, bool):
        return words.text("tablee.yes") if item else words.text("tablee.no")
    text = value_text(words, field, item)
    return f"({text})" if _is_list(item) and text else text or "-"


def _is_list(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes)


def _pair(words: Wording, key: str, value: str) -> str:
    return words.t("plain.pair", key=key, value=value)


def field_texts(words: Wording, item: Struct, skip: Collection[str] = ()) -> Iterator[str]:
    """Each field that says something. Plain values are named, if there are several of them."""
    fields = {name: value for name, value in asdict(item).items() if name not in skip}
    plain = [
        name
        for name, value in fields.items()
        if not (holds_cards(value) or isinstance(value, bool) or name == "seat")
    ]
    for name, value in fields.items():
        if not (text := value_text(words, name, value)):
            continue
        if len(fields) > 1 and _is_list(value) and ", " in text:
            text = f"({text})"
        yield _pair(words, readable(name), text) if name in plain and len(plain) > 1 else text


def told(words: Wording, item: Struct, skip: Collection[str] = ()) -> str:
    """``play 7♥``, ``bid tricks: 3, suit: ♠``."""
    return f"{tag_of(item)} {', '.join(field_texts(words, item, skip))}".rstrip()


def values_of(words: Wording, move: Move) -> str:
    """A move's values with no names, as they are typed after its tag: ``3 s``."""
    texts = (value_text(words, name, value) for name, value in asdict(move).items())
    return " ".join(filter(None, texts))
