"""One dishonest seat, which runs an honest node and also says whatever it likes, well signed."""

import pytest
from msgspec.structs import replace

from tablee_node import commands
from tablee_node._core.links.messages import (
    Certificate,
    Challenge,
    Change,
    Chat,
    Entries,
    Knock,
    Note,
    Signature,
    read_message,
    read_note,
)
from tablee_node._core.links.password import PasswordExchange
from tablee_node._core.table import drafts
from tablee_node._core.timings import LEAST_WINDOW, STALL
from tablee_node.intents import Host, Join, Watch
from tablee_node.snapshots import Lobby
from tablee_protocol import Seat, SigningKey, huit, verify
from tablee_protocol.wire import encode
from tests.node.core.table.test_next_game import play_again, won
from tests.node.support import (
    absent,
    agree,
    finish,
    game,
    go_on,
    let_play,
    lobby,
    mover,
    names,
    rewrite_status,
    stop_playing,
    tell,
)
from tests.node.tally import TALLY
from tests.simulation.network import Network

from .cheating import go_on_alone, self_conviction, signed_by, withhold_consents


def test_a_withdrawn_agreement_cannot_be_revived_even_after_a_conviction(table):
    network, max_, lea, zoe = table(rules={"target": 6})
    zoe.quit()
    network.wait(1)
    withhold_consents(lea)
    max_.send_command(commands.OfferSeats((2,)))
    agree(network, lea)
    network.until(lambda: max_.core.stage.place.held)
    old, pledge = max_.core.stage.place.held, max_.core.stage.place.record.pledge
    del lea.core.stage._signing._sign
    lea.send_command(commands.AnswerOffer(lea.table.seats.offer.id, False))
    zoe.resume()
    finish(network, lea, max_, zoe)
    before = max_.table
    for message in (self_conviction(lea), Certificate((*pledge.consents, signed_by(lea, old)))):
        tell(lea, max_, message)
    network.wait(10)
    max_.quit()
    assert (max_.resume().table.shown.state.totals, before.progress.rounds) == ((2, 4, 6), 2)
    assert (max_.table.players, max_.table.progress.winners) == (before.players, (0,))


def test_opening_to_one_node_and_lying_to_another_leaves_them_the_same_winners(table):
    network, lea, max_, zoe = table(rules={"target": 1})
    live = zoe.core.stage.game
    act = live.seats.act
    live.seats.act = lambda now: [] if live.referee.step_kind == "open" else act(now)
    let_play(lea, max_, zoe)
    network.until(lambda: all(m.table.progress.activity == "opening" for m in (lea, max_, zoe)))
    network.wait(1)
    true = Seat(live.referee, zoe.core.context.identity, zoe.core.stage.place.secrets.seed).owed()
    tell(zoe, lea, Entries(live.referee.id, (true,), False))
    tell(zoe, max_, self_conviction(zoe))
    network.wait(0.02)
    assert (lea.table.progress.winners, max_.table.progress.winners) == ((0,), None)
    zoe.crash()
    network.wait(20)
    verdicts = [verify(machine.core.stage.log(), [TALLY]) for machine in (lea, max_)]
    assert [(v.culprit, v.totals, v.winners) for v in verdicts] == [(2, (1, 2, 3), (0,))] * 2


def test_one_draft_completed_with_two_nonces_does_not_split_the_table(table):
    network, lea, max_, zoe, noe = table(3, rules={"target": 4})
    noe.quit()
    network.wait(1)
    withhold_consents(zoe)
    lea.send_command(commands.OfferSeats((3,)))
    agree(network, max_)
    network.wait(1)
    draft, ledger = lea.core.stage.status().draft, zoe.core.stage.game.ledger
    nonces = {m.key: m.core.stage.status().nonce for m in (lea, max_)}
    rivals = {m: drafts.propose(draft, ledger, nonces | {zoe.key: m.key}) for m in (lea, max_)}

    def two_faces(peer, status):
        rival = rivals[peer]
        held = Signature(rival.id, encode(rival), (signed_by(zoe, rival),))
        return replace(status, draft=draft, agrees=True, frozen=True, signed=held, nonce=peer.key)

    rewrite_status(zoe, two_faces)
    network.until(lambda: [m.core.stage.place.held for m in rivals] == list(rivals.values()))
    zoe.crash()
    network.wait(10)
    assert go_on(network, lea, max_) == ["Léa", "Max"]
    assert finish(network, lea, max_)


def test_a_seat_that_never_signs_is_named_and_the_others_go_on(table, monkeypatch):
    monkeypatch.setattr("tablee_node._core.table.signing.STALL", 8)
    network, lea, max_, zoe, noe = table(3)
    noe.quit()
    network.wait(1)
    withhold_consents(zoe)
    lea.send_command(commands.OfferSeats((3,)))
    agree(network, max_, zoe)
    network.until(lambda: lea.table.seats.missing == max_.table.seats.missing == (2, 3), 15)
    assert go_on(network, lea, max_) == ["Léa", "Max"]


@pytest.mark.parametrize("swap", ["key", "rules", "rules while away"])
def test_a_host_cannot_swap_a_key_or_the_rules_as_the_game_starts(swap):
    network, lea, max_, zoe = lobby(2)
    editor = lea.core.stage.lobby.editor
    if swap == "key":
        puppet = network.machine("puppet")
        zoe.quit()
        puppet.start(Join("Zoé", lea.address))
    else:
        if swap == "rules while away":
            lea.tell(
                lambda core: [core.context.links.drop(x) for x in core.context.links.to(max_.key)]
            )
        editor.command(commands.SetRules({"target": 7}))
    network.wait(5)
    lea.core.stage.lobby._is_ready = lambda key, setup: True
    lea.send_command(commands.Start())
    network.wait(10)
    assert isinstance(max_.stage, Lobby)
    assert not max_.stage.seats[max_.stage.me].ready
    assert max_.core.stage.place.record.pledge.signed == 0


def test_a_false_table_gets_three_guesses_at_a_guests_password():
    network = Network(1)
    fake, guest, proofs = network.machine("fake"), network.machine("guest"), []
    fake.start(Host("Léa", "huit", "Chez Léa", password="x"))
    links = fake.core.context.links

    def guess(link, message, stage):
        if isinstance(message, Knock):
            exchange = PasswordExchange("listener", b"guess", link.key, fake.key, fake.entropy)
            links.send(link, Challenge(stage.room, exchange.message))
        else:
            proofs.append(message)
            links.drop(link)

    fake.core._admission.receive = guess
    guest.start(Join("Max", fake.address, "59"))
    network.until(lambda: guest.error)
    assert (guest.error.reason, len(proofs)) == ("password-unproved", 3)


def test_one_seat_cannot_evict_a_node_that_has_just_resumed(table):
    network, lea, max_, zoe = table(rounds=1)
    eye = network.machine("eye").start(Watch(lea.address))
    hand = max_.table.view.hand
    max_.quit()
    go_on_alone(zoe)
    network.separate([max_], [lea])
    max_.resume(at=zoe.address)
    network.wait(20)
    assert (max_.table.view.hand, absent(max_.table, "gone-on")) == (hand, (2,))
    assert names(eye) == ["Léa", "Max", "Zoé"]
    network.apart = set()
    network.until(lambda: lea.table.seats.missing == max_.table.seats.missing == (2,))
    assert go_on(network, lea, max_) == ["Léa", "Max"]
    network.until(lambda: names(eye) == ["Léa", "Max"])


def test_the_last_opponent_cannot_take_back_a_scored_round(table):
    network, lea, max_ = table(1)
    before = dict(max_.disk.durable)
    let_play(lea, max_)
    network.until(lambda: lea.table.progress.rounds)
    stop_playing(lea, max_)
    network.separate([lea], [max_])
    max_.crash()
    max_.disk.durable = before
    max_.resume()
    go_on(network, max_, stand_in="gaston")
    network.apart = set()
    network.until(lambda: absent(lea.table, "gone-on") == (1,))
    assert (lea.table.progress.rounds, lea.table.seat) == (1, 0)


@pytest.mark.parametrize("restarted", [True, False], ids=["author restarted", "same boot"])
def test_old_notes_played_to_a_restarted_node_say_nothing(table, restarted):
    network, lea, max_, zoe = table()
    notes, key = [], lea.key

    def record(peer, data):
        if peer is zoe and isinstance(note := read_message(data), Note) and note.key == key:
            notes.append(note)
        return data

    lea.on_send = record
    network.wait(3)
    lea.send_command(commands.Say("continuez sans moi"))
    network.wait(1)
    if restarted:
        lea.quit()
    old = list(notes)
    assert any(isinstance(read_note(note.body), Chat) for note in old)
    max_.quit()
    network.separate([lea], [max_])
    if restarted:
        lea.resume()
    max_.resume()
    seen_gone = []
    max_.on_stage = lambda table: seen_gone.extend(absent(table, "quit"))
    network.until(lambda: max_.core.context.links.to(zoe.key))
    for _ in range(2):
        for note in old:
            tell(zoe, max_, note)
        network.wait(10)
    assert (max_.chat, seen_gone, max_.table.company.absent) == ((), [], {})


def test_a_joiner_is_never_seated_in_a_game_that_the_table_has_left(table):
    network, lea, max_, zoe = table()
    old = lea.core.stage.game.ledger
    rolled_back = dict(lea.disk.durable)
    for machine in (lea, max_):
        tell(zoe, machine, self_conviction(zoe))
    go_on(network, lea, max_)
    carried = max_.table.id
    max_.quit()
    lea.crash()
    zoe.crash()
    lea.disk.durable = rolled_back
    lea.resume()
    max_.start(Join("Max", lea.address))
    network.wait(20)
    assert max_.table.id == carried != old.id


def test_one_seat_alone_cannot_take_the_lobby_away_to_a_game_of_its_own(table):
    network, lea, max_, zoe = won(table, characters=("random",))
    for key in (max_.key, zoe.key):
        lea.send_command(commands.Remove(key))
    play_again(network, lea)
    network.wait(5)
    network.until(lambda: max_.table.lobby.hosting and len(zoe.table.lobby.seats) == 3)
    play_again(network, max_, zoe)
    assert set(names(zoe)) == {"Random", "Max", "Zoé"}


def test_an_instant_catch_leaves_a_person_a_second_to_call():
    network, host, guest = game(seed=1)
    people = let_play(host, guest)
    network.until(lambda: host.table.own.window_ends and guest.table.own.window_ends, 900)
    for person in people:
        person._decide = lambda: None
    step = host.table.progress.step
    catcher, caller = sorted((host, guest), key=lambda m: len(m.table.view.hand), reverse=True)
    catch = next(move for move in catcher.table.view.moves if isinstance(move, huit.Catch))
    catcher.send_command(commands.Play(catch, step))
    network.wait(LEAST_WINDOW - 0.1)
    assert any(isinstance(move, huit.Carte) for move in caller.table.view.moves)
    network.wait(0.2)
    assert caller.table.progress.step > step


@pytest.mark.parametrize("lie", ["evicts", "adds a character", "deals again", "steals a total"])
def test_an_unattended_seat_agrees_only_to_what_is_plainly_fair(table, lie):
    network, lea, max_, zoe = table(rounds=1)
    max_.send_command(commands.SetPace(1000))
    max_.send_command(commands.StepAway("random"))
    referee = lea.core.stage.game.referee
    players = tuple(replace(player, nonce=drafts.BLANK) for player in referee.players)
    robot = replace(players[0], name="Robot", key=SigningKey(bytes(32)).public, runner=0)
    unfair = {
        "evicts": Change(referee.id, players[:2], (0, 1)),
        "adds a character": Change(referee.id, (*players, robot), (0, 1, 2, "lowest"), False),
        "deals again": Change(referee.id, players, (0, 1, 2), carries=True),
        "steals a total": Change(referee.id, players, (1, 0, 2), False),
    }[lie]
    rewrite_status(lea, lambda peer, status: replace(status, draft=unfair, agrees=True))
    network.wait(5)
    assert max_.core.stage.status().draft is None
    assert (max_.table.seats.offer is None) == (lie == "steals a total")
    zoe.quit()
    rewrite_status(lea, lambda peer, status: status)
    network.wait(1)
    assert go_on(network, lea) == ["Léa", "Max"]


def test_a_seat_that_boasts_of_entries_is_the_one_named_for_the_stall(table):
    network, *machines = table()
    victim = mover(*machines)
    liar, witness = (machine for machine in machines if machine is not victim)
    rewrite_status(liar, lambda _, true: replace(true, position=replace(true.position, step=10**6)))
    victim.crash()
    victim.resume()
    network.wait(STALL + 20)
    assert victim.table.own.catching_up
    assert victim.table.seats.missing == witness.table.seats.missing == (liar.table.seat,)


@pytest.mark.parametrize("trick", ["deaf", "ever new"])
def test_lying_about_who_is_heard_frames_nobody(table, trick):
    network, *machines = table()
    awaited = mover(*machines)
    other, witness = (machine for machine in machines if machine is not awaited)
    liar = other if trick == "deaf" else awaited
    gossip = liar.core.context.gossip
    send = gossip._send

    def lie(said):
        change = {"heard": ()} if trick == "deaf" else {"boot": network.rng.randbytes(8)}
        send(replace(said, **change))

    gossip._send, named = lie, set()
    if trick == "deaf":
        awaited.crash()
        awaited.resume()
    witness.on_stage = lambda table: named.update(table.seats.missing)
    network.wait(STALL + 20)
    assert named == {liar.table.seat}


def test_a_spectator_cannot_take_a_first_lobby_away_to_another_game(table):
    _, elsewhere, _ = table(1)
    ledger = elsewhere.core.stage.game.ledger
    network, host, guest = lobby()
    eye = network.machine("eye").start(Watch(host.address))
    network.wait(1)
    eye.core.stage._logs._log_of = lambda game: ledger.log
    rewrite_status(eye, lambda _, status: replace(status, position=ledger.position()))
    network.wait(10)
    assert (type(host.stage), type(guest.stage)) == (Lobby, Lobby)


def test_the_loser_of_a_game_cannot_have_it_played_again(table):
    network, lea, max_ = table(1, rules={"target": 1})
    before = dict(max_.disk.durable)
    log = finish(network, lea, max_)
    stop_playing(lea, max_)
    network.separate([lea], [max_])
    max_.crash()
    max_.disk.durable = before
    max_.resume()
    go_on(network, max_, stand_in="gaston")
    network.apart = set()
    network.wait(20)
    assert lea.core.context.links.to(max_.key)
    assert (lea.core.stage.log(), lea.table.progress.winners) == (log, (0,))


def test_a_host_who_chooses_a_game_that_others_lack_stops_nobody(table):
    network, lea, max_ = won(table, 1)

    def other_game(peer, status):
        return replace(
            status, draft=replace(status.draft, charter=replace(status.draft.charter, game="go"))
        )

    rewrite_status(lea, other_game)
    network.until(lambda: max_.table.lobby is None)
    assert (max_.table.unplayable.reason, max_.table.unplayable.detail) == ("missing-game", "go")
