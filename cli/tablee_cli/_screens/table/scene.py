"""The public side of a round, for the table and for the replay."""

from collections.abc import Sequence

from msgspec.structs import replace

from tablee_node.names import clean
from tablee_protocol import Event, Player, State

from ..._text.cast_names import seat_name
from ..._ui.page import Face, Gathering, Guest, Scene, SeatRow
from ..._wording.narration import round_gestures
from ..._wording.times import clock
from ...games import Spread, Wording
from ...games._gestures import Demand, last_turns, since_turn, trail
from ...games._plugin import FullPlugin
from .viewpoint import Viewpoint


def face_of(player: Player) -> Face:
    return Face(player.key, None if player.runner is None else player.character or "")


def gathering(at: Viewpoint, players: Sequence[Player] = ()) -> Gathering:
    """Those players, or else the table's, for the top of a page."""
    return Gathering([Guest(at.name_of(each), face_of(each)) for each in players or at.players])


def public_scene(
    players: Sequence[Player],
    plugin: FullPlugin,
    words: Wording,
    state: State,
    events: Sequence[Event],
) -> Scene:
    """The players in their order of play, from the reader's seat. ``events`` are the round's."""
    count, board = len(players), plugin.presenter.board(words, state)
    gestures = round_gestures(plugin.presenter, plugin.extras, words, state, events)
    last = last_turns(gestures)

    def row(seat: int) -> SeatRow:
        cards, total = len(state.hands[seat]), state.totals[seat]
        plain = SeatRow(seat, words.name(seat), face_of(players[seat]), cards, total, "", "")
        if state.standing(seat) is None and not cards:
            return replace(plain, status="out", note=words.t("table.out.note"))
        if turn := last.get(seat):
            plain = replace(plain, note=turn.note, has_suffered=turn.is_suffered)
        return replace(plain, status="turn" if seat in board.to_play else "")

    recent = since_turn(gestures, words.seat, board.to_play, count)
    return Scene(
        words,
        [row(((words.seat or 0) + offset) % count) for offset in range(count)],
        board,
        demand=plugin.extras.demand(words, state)
        or (Demand(board.demand) if board.demand else None),
        gestures=gestures,
        recent=recent,
        trail=trail(recent),
    )


def round_scene(at: Viewpoint) -> Scene:
    """The round that a table is playing, as far as everyone sees it."""
    t, table, company = at.t, at.table, at.table.company
    events = table.shown.history[table.shown.round_start :]
    scene = public_scene(at.players, at.plugin, at.words, table.shown.state, events)

    def at_present(seat: SeatRow) -> SeatRow:
        if seat.status == "out":
            return seat
        if absence := company.absent.get(seat.number):
            key = "table.left_since" if absence.cause == "quit" else "table.silent_since"
            return replace(seat, status="silent", note=t(key, time=clock(absence.since)))
        if len(scene.board.to_play) > 1 and seat.number not in table.progress.awaiting:
            seat = replace(seat, status="")  # Several choose at once, and this one has.
        if seat.number in company.stepped_away:
            seat = replace(seat, note=t("seats.away_note"), has_suffered=False)
        return seat

    watchers = [
        Guest(clean(person.name), Face(person.key), t("felt.wants_seat") if person.waits else "")
        for person in company.onlookers
    ]
    seats = [*map(at_present, scene.seats)]
    return replace(
        scene, seats=seats, tally=_tally(at), watchers=watchers, onlooker=at.words.seat is None
    )


def _tally(at: Viewpoint) -> list[Guest]:
    keys = {person.name: person.key for person in at.table.company.onlookers}
    keys |= {player.name: player.key for player in at.players}
    return [
        Guest(
            seat_name(at.t, label, clean(name)),
            Face(keys.get(name, b""), label),
            at.t("felt.wins", n=wins),
            lit=True,
        )
        for name, label, wins in at.table.tally.wins
    ]


def table_lines(scene: Scene) -> list[str]:
    """The whole table, to be read aloud."""
    t, board, words = scene.words.t, scene.board, scene.words
    lines = [
        t("table.seat", name=seat.name, cards=t("cards.count", n=seat.cards), n=seat.total)
        + (f" ({seat.note})" if seat.note else "")
        for seat in scene.seats
    ]
    piles = []
    if board.stock is not None:
        piles.append(t("plain.pair", key=t("table.stock"), value=t("cards.count", n=board.stock)))
    if board.top:
        piles.append(t("plain.pair", key=board.top_label, value=words.card(board.top)))
    piles += [board.demand, board.alert, t("table.backwards") if board.direction < 0 else ""]
    lines.append(". ".join(filter(None, piles)))
    lines += spread_lines(scene)
    if wins := ", ".join(f"{guest.name} {guest.note}" for guest in scene.tally):
        lines.append(t("plain.pair", key=t("felt.tonight"), value=wins))
    return [*lines, scene.banner]


def owner_of(scene: Scene, spread: Spread) -> str:
    return "" if spread.owner is None else scene.words.name(spread.owner)


def spread_lines(scene: Scene) -> list[str]:
    return [
        scene.words.t("plain.pair", key=f"{s.label} {owner_of(scene, s)}".strip(), value=s.text)
        for s in scene.board.spreads or ()
    ]
