"""The names of characters that are a common word, and so differ from one language to the other."""

from tablee_node import characters

from .translator import Translator


def seat_name(t: Translator, label: str | None, name: str) -> str:
    """A seat's name for this reader. ``label`` is None for a person. "Random 2" keeps its 2."""
    if label in characters.CAST and (translated := t.get(f"cast.name.{label}")):
        given = characters.display_name(label)
        return translated + name.removeprefix(given) if name.startswith(given) else name
    return name


def character_name(t: Translator, spec: str) -> str:
    return seat_name(t, spec, characters.display_name(spec))
