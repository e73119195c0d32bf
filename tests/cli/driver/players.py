"""Three ways to make a move on the English screen, and tables of real nodes on loopback."""

from contextlib import asynccontextmanager

from tablee_cli._text.translator import Translator
from tablee_cli.games._plugin import plugin_of
from tablee_cli.games._wording import Wording
from tablee_node.intents import Host, Join
from tablee_node.snapshots import Lobby, Table

from .terminal import DOWN, ENTER, HOME, RIGHT, console, session_in

CARDS = Wording(Translator("en"))


def table(term):
    return term.stage if isinstance(term.stage, Table) else None


def _words(term):
    return Wording(plugin_of(term.stage.game).translator(CARDS.t), "ABCDEFG")


def _label(term, move):
    return plugin_of(term.stage.game).presenter.label(_words(term), term.stage.view, move)


def _key(term, move):
    controls = plugin_of(term.stage.game).move_input.controls(term.stage.view)
    return next(control.key for control in controls if control.move == move)


async def by_keys(term, move):
    if not move.shown():
        await term.press(_key(term, move))
        return
    button, rami = f"▸[{_label(term, move)}]", term.stage.game.name == "rami"
    for card in move.shown():
        place = list(term.hand()).index(CARDS.card(card))
        await term.press(HOME + RIGHT * place + (" " if rami else ENTER))
    if rami or move.suit:
        for _ in range(12):
            if button in term.text:
                break
            await term.press(DOWN)
        await term.press(ENTER)


async def by_mouse(term, move):
    label, rami = _label(term, move), term.stage.game.name == "rami"
    if not move.shown():
        await term.click(f"[{_key(term, move)} {label}]")
        return
    for card in move.shown():
        x, y = term.hand()[CARDS.card(card)]
        pointed = term.pointed() == CARDS.card(card)
        for _ in range(1 if rami or pointed else 2):
            await term.click((x, y))
    if rami or move.suit:
        for _ in range(12):
            if label in term.buttons:
                break
            await term.click("›")
        await term.click(f"[{label}]")


async def by_typing(term, move):
    await term.type(
        plugin_of(term.stage.game).move_input.spelling(_words(term), term.stage.view, move)
    )


@asynccontextmanager
async def hosting(folder, game="huit", **choices):
    intent = Host("Léa", game, "Chez Léa", **choices)
    async with console(session_in(folder / "lea", name="Léa"), intent) as term:
        await term.until(lambda: isinstance(term.stage, Lobby) and term.stage.addresses)
        term.address = term.stage.addresses[0]
        yield term


def joining(folder, host, name="Max", language="en"):
    return console(session_in(folder / name, language, name=name), Join(name, host.address))
