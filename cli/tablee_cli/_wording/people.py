"""Sentences about the people of a home."""

from tablee_node.characters import CAST
from tablee_node.names import fold
from tablee_protocol import Game

from .._text.translator import Translator
from ..games._plugin import plugin_of


def namesake_note(t: Translator, name: str) -> str:
    """For a new person who has a character's name. It is no mistake: people are called Odile."""
    return t("people.namesake", name=name) if fold(name) in CAST else ""


def too_many_people(t: Translator, game: Game, count: int) -> str:
    """The complaint, if the game has no room for so many people at one keyboard."""
    if count <= game.seats[-1]:
        return ""
    seats = t("errors.seats", game=plugin_of(game).title(t), seats=t.span(game.seats))
    return f"{seats} {t('people.too_many', n=count)}"
