"""`tablee play`: a game on this computer alone."""

from random import Random

from tablee_node.intents import Solo

from .._parsing.characters import opponents_allowed, read_bots, usual_opponents
from .._parsing.games import read_game, read_rules
from .._session import Session
from ._arguments import Arguments
from ._seat_options import apply_options
from ._sit import sit
from ._who import Who


def run(session: Session, arguments: Arguments) -> int:
    t = session.t
    game = read_game(t, arguments.argument)
    rules = read_rules(t, game, arguments.all("rule"))
    who = Who.read(session, arguments, game)
    room = opponents_allowed(game, who.count)
    bots = arguments.read("bots", lambda text: read_bots(t, text, game, room, Random()))
    bots = usual_opponents(game, people=who.count) if bots is None else bots
    apply_options(session, arguments)
    who.sit_down(session, solo=True)
    return sit(session, Solo(session.name, game.name, bots, rules, session.companions))
