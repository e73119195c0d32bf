"""`tablee host`: opening a table for the network."""

from functools import partial
from random import Random

from tablee_node.intents import Host

from .._errors import InputError
from .._parsing.characters import read_bots
from .._parsing.games import read_game, read_rules
from .._parsing.values import read_name, read_whole
from .._session import Session
from ._arguments import Arguments
from ._seat_options import apply_options, password
from ._sit import sit
from ._who import Who


def run(session: Session, arguments: Arguments) -> int:
    t = session.t
    game = read_game(t, arguments.argument)
    rules = read_rules(t, game, arguments.all("rule"))
    who = Who.read(session, arguments, game)
    room = range(game.seats[-1] - who.count + 1)
    bots = arguments.read("bots", lambda text: read_bots(t, text, game, room, Random()))
    bots = bots or ()
    players = arguments.read("players", lambda n: read_whole(t, n, "--players", game.seats))
    if players is not None and players < who.count + len(bots):
        raise InputError(t("errors.no-room", players=players, count=who.count + len(bots)))
    table = arguments.read("table", partial(read_name, t))
    apply_options(session, arguments)
    secret = password(session, arguments)
    who.sit_down(session)
    table, others = table or session.default_table(), session.companions
    return sit(session, Host(session.name, game.name, table, bots, rules, players, secret, others))
