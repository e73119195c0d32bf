"""Finding the action that a typed line names: by its number, its label or its word."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tablee_node.names import fold

from .._parsing.choices import nearest
from .._text.translator import Translator
from .page import Action

_SHORTEST_PREFIX = 3


def _names(t: Translator, action: Action) -> set[str]:
    return {fold(action.label), *(t.synonyms(f"console.word.{action.word}") if action.word else ())}


def named_in_full(
    t: Translator, text: str, known: Sequence[Action], numbered: Sequence[Action] = ()
) -> Action | None:
    """The action that the text names, bound to any value that follows the name."""
    parts = text.split()
    for length in range(len(parts), 0, -1):
        name, rest = fold(" ".join(parts[:length])), " ".join(parts[length:])
        by_number = [a for n, a in enumerate(numbered, 1) if str(n) == name]
        for action in (*by_number, *(a for a in known if name in _names(t, a))):
            if not rest:
                return action
            if action.enter:
                return replace(action, run=partial(action.enter, rest), about="")
    return None


def named_by_start(t: Translator, text: str, known: Sequence[Action]) -> Action | None:
    """The one action whose name starts with the text. A label that shows comes before any word."""
    typed = fold(text)
    starting = [a for a in known if fold(a.label).startswith(typed)] or [
        a for a in known if any(name.startswith(typed) for name in _names(t, a))
    ]
    one = 1 in (len({a.run for a in starting}), len({a.label for a in starting}))
    return starting[0] if one and len(typed) >= _SHORTEST_PREFIX else None


def too_short(t: Translator, text: str, actions: Sequence[Action]) -> str:
    """A request for more letters, if the text begins several labels."""
    labels = dict.fromkeys(action.label for action in actions)
    begun = [label for label in labels if fold(label).startswith(fold(text))]
    return t("console.which", among=t.join(begun[:3], "or")) if len(begun) > 1 else ""


def not_understood(t: Translator, text: str, known: Sequence[str]) -> str:
    words = {fold(word): word for word in known}
    near = nearest(fold(text), words)
    return t("console.did_you_mean", word=words[near[0]]) if near else t("console.not_understood")
