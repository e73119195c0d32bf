"""Pages as lines that make sense when read aloud."""

from collections.abc import Iterator, Sequence

from ..._screens.table.scene import spread_lines
from ..._text.translator import Translator
from ..._ui.page import Action, CardRow, Grid, Heading, Page, Scene, Text


def title(page: Page) -> str:
    return f"== {', '.join(filter(None, (page.title, page.corner)))} =="


def content(t: Translator, page: Page, *, numbered: bool = True) -> list[str]:
    """The body and the buttons. Choices carry the number that picks them."""
    numbers = {id(action): n for n, action in enumerate(page.actions, 1)} if numbered else {}
    lines: list[str] = []
    coach = map(Text, coaching(t, page))
    for item in (*page.items, *coach, *(page.buttons if numbered else ())):
        match item:
            case CardRow():
                lines += item.lines()
            case Text(text) | Heading(text):
                lines += text.split("\n")
            case Grid(header, rows):
                for name, *cells in rows:
                    pairs = zip(header[1:], cells, strict=True)
                    told = (t("plain.pair", key=k, value=v) if k else v for k, v in pairs if v)
                    lines.append(f"{name}. {'; '.join(told)}.")
            case Action():
                number = numbers.get(id(item))
                lines.append(f"{number}. {_choice(t, item)}" if number else _choice(t, item))
    return [line for line in (*lines, page.summary if numbered else "") if line.strip()]


def coaching(t: Translator, page: Page) -> list[str]:
    """A lesson's advice, or the game's goal."""
    if page.coach and page.coach_title:
        return [t("plain.pair", key=page.coach_title, value=page.coach)]
    return [page.coach] if page.coach else []


def _choice(t: Translator, action: Action) -> str:
    text = t("plain.pair", key=action.label, value=action.value) if action.value else action.label
    detail = action.about if action.value else action.detail
    return f"{text} ({detail})" if detail else text


def question(t: Translator, scene: Scene, spellings: Sequence[str]) -> Iterator[str]:
    """All that a player needs to make a move."""
    words, board = scene.words, scene.board
    yield scene.banner
    top = board.top and t("plain.pair", key=board.top_label, value=words.card(board.top))
    if piles := ". ".join(filter(None, (top, board.demand, board.alert))):
        yield piles
    yield from spread_lines(scene)
    if scene.hand:
        yield t("table.your_hand", cards=words.cards(held.card for held in scene.hand))
    yield t("plain.moves", moves=", ".join(spellings))


def open_table(t: Translator, scene: Scene) -> Iterator[str]:
    """One step of a replay."""
    yield f"{scene.banner}. {' '.join(scene.latest)}"
    for name, cards in scene.open_hands:
        yield t("plain.pair", key=name, value=scene.words.cards(cards) or t("cards.none"))
    for spread in scene.board.spreads or ():
        yield t("plain.pair", key=spread.label, value=spread.text)
