"""Telling a move, an event or a state from its fields, for a game that has no words of its own.

Values are told by their types. Only a field's name can show that a number is a seat or a slot.
"""

from collections.abc import Collection, Iterator, Mapping

from msgspec import Struct
from msgspec.structs import asdict

from tablee_node.names import clean
from tablee_protocol import SUITS, Card

from ._wording import Wording

_SEAT_FIELDS = ("seat", "seats", "player", "dealer", "leader", "winner", "winners")
_SLOT_FIELDS = ("slot", "slots")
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


def value_text(words: Wording, field: str, value: object) -> str:
    """Empty for a value that says nothing: None, False, or an empty text or list."""
    match value:
        case None | False:
            return ""
        case True:
            return readable(field)
        case Card():
            return words.card(value)
        case str() if value in SUITS:
            return words.pip(value)
        case int() if field in _SEAT_FIELDS and 0 <= value < len(words.names):
            return words.name(value)
        case int() if field in _SLOT_FIELDS:
            known = words.faces.get(value)
            return words.card(known) if known else words.text("some_cards", n=1)
        case bytes():
            return value[:8].hex()
        case Struct():
            return " ".join(field_texts(words, value))
        case Mapping():
            return ", ".join(f"{k} {value_text(words, field, v)}" for k, v in value.items())
        case Collection() if not isinstance(value, str):
            texts = [text for item in value if (text := value_text(words, field, item))]
            simple = all(isinstance(item, Card) or type(item) is int for item in value)
            return words.listed(texts) if simple else ", ".join(texts)
    return clean(str(value), _LONGEST)  # A move's text comes from an opponent.


def field_texts(words: Wording, item: Struct, skip: Collection[str] = ()) -> Iterator[str]:
    """Each field that says something. Plain values are named, if there are several of them."""
    fields = {name: value for name, value in asdict(item).items() if name not in skip}
    plain = [
        name
        for name, value in fields.items()
        if not (holds_cards(value) or isinstance(value, bool) or name == "seat")
    ]
    for name, value in fields.items():
        if text := value_text(words, name, value):
            yield f"{readable(name)} {text}" if name in plain and len(plain) > 1 else text


def told(words: Wording, item: Struct, skip: Collection[str] = ()) -> str:
    """``play 7♥``, ``bid tricks 3 suit ♠``."""
    return " ".join([tag_of(item), *field_texts(words, item, skip)])
