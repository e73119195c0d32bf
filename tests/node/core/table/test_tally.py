"""A table's count of who has won, from game to game."""

from collections import Counter

from tablee_cli._text.translator import Translator
from tablee_cli._wording.lists import tally_line
from tablee_node.intents import Resume
from tablee_node.snapshots import Tally
from tests.node.support import finish, names, stop_playing

from .test_next_game import play_again, won


def winners(machine):
    return [names(machine)[seat] for seat in machine.table.progress.winners]


def test_a_table_counts_its_winners_through_games_and_a_resume(table):
    network, host, guest = won(table, guests=1, characters=("random",))
    wins = Counter(winners(host))
    play_again(network, host, guest)
    folder = guest.core.stage.place.record.game
    guest.quit()
    guest.start(Resume(folder))
    network.until(lambda: guest.table)
    assert guest.table.tally == host.table.tally != Tally()
    finish(network, host, guest)
    stop_playing(host, guest)
    network.wait(1)
    wins.update(winners(host))
    tally = guest.table.tally
    assert tally == host.table.tally == host.table.lobby.tally
    assert (tally.games, [(name, n) for name, _, n in tally.wins]) == (2, wins.most_common())
    first, most = wins.most_common()[0]
    assert f"after 2 games: {first} {most}" in tally_line(Translator("en"), tally)
    assert tally_line(Translator("en"), Tally()) == ""
