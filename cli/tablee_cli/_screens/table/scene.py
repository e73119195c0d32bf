"""The public side of a round, for the table and for the replay."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from tablee_node.snapshots import Absence
from tablee_protocol import Event, Player, State

from ..._ui.page import Scene, SeatMark, SeatRow
from ..._wording.lists import clock
from ...games import Presenter, Spread, Wording
from ...games._narration import last_moves
from ..sitting import Sitting
from .viewpoint import Viewpoint


def public_scene(
    players: Sequence[Player],
    presenter: Presenter[Any],
    words: Wording,
    state: State,
    events: Sequence[Event],
    absent: Mapping[int, Absence],
    stepped_away: Collection[int] = (),
) -> Scene:
    """The players in their order of play, from the reader's seat. ``events`` are the round's."""
    t, count = words.t, len(players)
    board, notes = presenter.board(words, state), last_moves(presenter, words, events)

    def row(seat: int) -> SeatRow:
        note = notes.get(seat, "")
        status: SeatMark = "turn" if seat in board.to_play else ""
        if state.standing(seat) is None and not state.hands[seat]:
            status, note = "out", t("table.out.note")
        elif absence := absent.get(seat):
            key = "table.left_since" if absence.cause == "quit" else "table.silent_since"
            status, note = "silent", t(key, time=clock(absence.since))
        elif seat in stepped_away:
            note = t("seats.away_note")
        return SeatRow(
            name=words.name(seat),
            is_character=players[seat].runner is not None,
            cards=len(state.hands[seat]),
            total=state.totals[seat],
            note=note,
            status=status,
            mine=seat == words.seat,
        )

    seats = [row(((words.seat or 0) + offset) % count) for offset in range(count)]
    return Scene(words, seats, board)


def round_scene(sitting: Sitting, at: Viewpoint) -> Scene:
    """The round that a table is playing, as far as everyone sees it."""
    shown, company = at.table.shown, at.table.company
    events = shown.history[shown.round_start :]
    absent, away = company.absent, company.stepped_away
    return public_scene(at.players, at.presenter, at.words, shown.state, events, absent, away)


def table_lines(scene: Scene) -> list[str]:
    """The whole table, to be read aloud."""
    t, board, words = scene.words.t, scene.board, scene.words
    lines = [
        t("table.seat", name=seat.name, cards=t("cards.count", n=seat.cards), n=seat.total)
        + (f" ({seat.note})" if seat.status in ("silent", "out") else "")
        for seat in scene.seats
    ]
    piles = []
    if board.stock is not None:
        piles.append(t("plain.pair", key=t("table.stock"), value=t("cards.count", n=board.stock)))
    if board.top:
        piles.append(t("plain.pair", key=board.top_label, value=words.card(board.top)))
    piles += [board.demand, board.alert, t("table.backwards") if board.direction < 0 else ""]
    lines.append(". ".join(filter(None, piles)))
    return [*lines, *spread_lines(scene), scene.banner]


def owner_of(scene: Scene, spread: Spread) -> str:
    return "" if spread.owner is None else scene.words.name(spread.owner)


def spread_lines(scene: Scene) -> list[str]:
    return [
        scene.words.t("plain.pair", key=f"{s.label} {owner_of(scene, s)}".strip(), value=s.text)
        for s in scene.board.spreads or ()
    ]
