"""A game's last entries reach everyone, even if a link drops just then."""

from tablee_node._core.links.messages import Entries, read_message
from tablee_node._storage.seat_folder import SeatFolder
from tablee_node.home import Home
from tablee_protocol.wire import encode
from tests.node.support import finish, game, let_play


def stored(machine, folder):
    """The machine's disk as a real home."""
    for name, data in machine.disk.durable.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return Home(folder, folder)


def stranded():
    """The host has the whole game and has quit; the guest lacks the host's last entry."""
    network, host, guest = game(rules={"target": 1})

    def lose_the_opening(peer, data):
        referee = host.core.stage.game.referee
        if referee.step_kind in ("open", None) and isinstance(read_message(data), Entries):
            return encode(Entries(referee.id, (), more=False))
        return data

    host.on_send = lose_the_opening
    let_play(host, guest)
    network.until(lambda: host.table.progress.winners is not None, within=5000)
    assert (host.table.company.lacking_end, host.table.company.settled) == ((1,), False)
    host.quit()
    host.on_send = lambda peer, data: data
    network.wait(10)
    assert guest.table.progress.winners is None
    return network, host, guest


def test_a_finished_game_is_resumed_until_everyone_has_its_end(tmp_path):
    network, host, guest = stranded()
    (folder,) = host.disk.folders()
    assert stored(host, tmp_path / "before").to_resume().folder == folder
    host.resume()
    assert not host.table.company.settled  # Or `--auto` would leave before it has served anyone.
    network.until(lambda: host.table.company.settled)
    assert guest.core.stage.log() == host.core.stage.log()
    assert not any(game.resumable for game in stored(host, tmp_path / "after").games())


def test_a_player_who_will_never_fetch_the_end_can_be_given_up(tmp_path):
    home = stored(stranded()[1], tmp_path)
    home.forget(home.to_resume())
    assert not any(game.resumable for game in home.games())


def test_a_game_that_ends_for_all_leaves_nothing_to_resume():
    network, *machines = game(guests=2, rules={"target": 1})
    finish(network, *machines)
    network.until(lambda: machines[0].table.company.settled, within=0.1)
    assert not SeatFolder(machines[0].disk, machines[0].disk.folders()[0]).lacking_end()
