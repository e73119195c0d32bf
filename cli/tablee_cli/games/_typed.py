"""Reading cards and words as people type them, in either language."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from msgspec import Struct

from tablee_node.names import fold
from tablee_protocol import JOKER, SUITS, Card

from .._text.translator import LANGUAGES, Language, Translator
from ._wording import SYMBOLS

_FILLERS = ("de", "of", "le", "la", "l'", "the", "et", "and", ",", "-", "\ufe0f", "\ufe0e")


def split_verb(t: Translator, text: str, verbs: Iterable[str]) -> tuple[str | None, str]:
    """Which of the game's verbs the text starts with, and the rest of it."""
    folded = fold(text)
    known = [(w, verb) for verb in verbs for w in t.synonyms(f"game.word.{verb}")]
    # A whole word comes first: "écarte rp" is not "écarter p".
    first = folded.partition(" ")[0]
    for spelling, verb in sorted(known, key=lambda pair: (pair[0] != first, -len(pair[0]))):
        if found := re.match(" ?".join(map(re.escape, spelling)), folded):
            return verb, folded[found.end() :].strip()
    return None, folded


class Pattern(Struct, frozen=True):
    """A typed card. ``suits`` holds those that it may have, and is empty if none was typed."""

    rank: int
    suits: str = ""

    def fits(self, card: Card) -> bool:
        return card.rank == self.rank and (not self.suits or card.suit in self.suits)


@dataclass
class Phrase:
    """A typed line about cards. ``suits`` is a suit on its own."""

    cards: list[Pattern] = field(default_factory=list)
    suits: str = ""


@cache
def _lexicon(language: Language) -> tuple[dict[str, int], dict[str, str], re.Pattern[str]]:
    ranks = {"1": 1, "jk": JOKER.rank, "joker": JOKER.rank}
    suits = {symbol: suit for suit, symbol in SYMBOLS.items()} | {"cl": "C"}
    for t in map(Translator, LANGUAGES):
        for key in ("cards.letters", "cards.ranks", "cards.spelt"):
            ranks |= {name: rank for rank, name in enumerate(fold(t(key)).split(), 1)}
        for suit in SUITS:
            name = fold(t(f"cards.suit.{suit}")).removesuffix("s")
            suits |= dict.fromkeys((name, name + "s", t(f"cards.typed.{suit}")), suit)
    if language == "fr":
        suits["c"] = "HD"
    else:
        del ranks["as"]
    words = sorted({*ranks, *suits, *_FILLERS}, key=len, reverse=True)
    token = re.compile(f"(?P<gap> ?)(?P<word>{'|'.join(map(re.escape, words))})")
    return ranks, suits, token


def parse(language: Language, text: str, *, several: bool = False) -> Phrase | None:
    """Read folded text, or return None if it is not about cards."""
    ranks, suits, token = _lexicon(language)
    phrase, position = Phrase(), 0
    cards = phrase.cards
    while position < len(text):
        if not (found := token.match(text, position)):
            return None
        position, name = found.end(), found["word"]
        bare = bool(cards) and not cards[-1].suits and cards[-1].rank != JOKER.rank
        # "d" is a dame or diamonds: a suit wherever one is due, but for the French list "v d r".
        listed_dame = several and language == "fr" and bool(found["gap"])
        suit_due = (bare and not listed_dame) or (bool(cards) and not several)
        if name in ranks and not (name in suits and suit_due):
            cards.append(Pattern(ranks[name]))
        elif name in suits and bare:
            cards[-1] = Pattern(cards[-1].rank, suits[name])
        elif name in suits:
            if phrase.suits:
                return None
            phrase.suits = suits[name]
    return phrase


def pick(patterns: Sequence[Pattern], cards: Sequence[Card]) -> tuple[Card, ...] | None:
    """One of the cards for each pattern, none used twice; None if that cannot be done."""
    left, picked = list(cards), {}
    for index in sorted(range(len(patterns)), key=lambda i: len(patterns[i].suits) or len(SUITS)):
        if (card := next(filter(patterns[index].fits, left), None)) is None:
            return None
        left.remove(card)
        picked[index] = card
    return tuple(picked[index] for index in range(len(patterns)))


def plain_words(t: Translator, text: str) -> list[str]:
    """The words of a move, folded, with no punctuation between them and suits in letters."""
    for suit, symbol in SYMBOLS.items():
        text = text.replace(symbol, t(f"cards.typed.{suit}"))
    return re.findall(r"[^\s,:()]+", fold(text))


def begins(language: Language, spelling: Sequence[str], typed: Sequence[str]) -> bool:
    """Whether these are the spelling's first words. A suit may be typed in any of its ways."""
    suits = _lexicon(language)[1]
    return len(typed) <= len(spelling) and all(
        word == said or (word in suits and suits[word] in suits.get(said, ""))
        for word, said in zip(spelling, typed, strict=False)
    )
