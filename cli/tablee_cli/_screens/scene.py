"""The public side of a round, for the table and for the replay."""

import time
from collections.abc import Mapping, Sequence

from tablee_protocol import Charter, Event, State

from .._games import PRESENTERS, Voice, last_moves
from .page import Scene, SeatRow, Status


def clock(since: float) -> str:
    minutes, seconds = divmod(max(0, int(time.monotonic() - since)), 60)
    return f"{minutes}:{seconds:02}"


def public_scene(
    charter: Charter,
    voice: Voice,
    state: State,
    history: Sequence[Event],
    silent: Mapping[int, float],
    quitters: Sequence[int] = (),
) -> Scene:
    """The players in their order of play, from the reader's own seat."""
    t, count = voice.t, len(charter.players)
    board, notes = (
        PRESENTERS[charter.game].board(voice, state),
        last_moves(charter.game, voice, history),
    )

    def row(seat: int) -> SeatRow:
        note = notes.get(seat, "")
        status: Status = "turn" if seat == board.turn and any(state.hands) else ""
        if state.standing(seat) is None and not state.hands[seat]:
            status, note = "out", t("table.out.note")
        elif seat in silent:
            key = "table.left_since" if seat in quitters else "table.silent_since"
            status, note = "silent", t(key, time=clock(silent[seat]))
        return SeatRow(
            name=voice.name(seat),
            is_character=charter.players[seat].runner is not None,
            cards=len(state.hands[seat]),
            total=state.totals[seat],
            note=note,
            status=status,
            mine=seat == voice.seat,
        )

    seats = [row(((voice.seat or 0) + offset) % count) for offset in range(count)]
    return Scene(voice, seats, board, t(f"{charter.game}.top"), banner="")


def table_lines(scene: Scene) -> list[str]:
    """The whole table, to be read aloud."""
    t, board, voice = scene.voice.t, scene.board, scene.voice
    lines = [
        t("table.seat", name=seat.name, cards=t("cards.count", n=seat.cards), n=seat.total)
        + (f" ({seat.note})" if seat.status in ("silent", "out") else "")
        for seat in scene.seats
    ]
    piles = [t("plain.pair", key=t("table.stock"), value=t("cards.count", n=board.stock))]
    if board.top:
        piles.append(t("plain.pair", key=scene.top_label, value=voice.card(board.top)))
    piles += [board.demand, board.alert, t("table.backwards") if board.direction < 0 else ""]
    lines.append(". ".join(filter(None, piles)))
    return [*lines, *spread_lines(scene), scene.banner]


def spread_lines(scene: Scene) -> list[str]:
    voice = scene.voice
    return [
        voice.t("plain.pair", key=f"#{number} {voice.name(spread.owner)}", value=spread.cards)
        for number, spread in enumerate(scene.board.spreads or (), 1)
    ]
