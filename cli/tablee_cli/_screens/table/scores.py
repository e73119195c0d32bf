"""Scores as tables."""

from tablee_node.names import fingerprint
from tablee_node.snapshots import Table
from tablee_protocol import Scored

from ..._ui.page import Grid, Heading, Item, Tab, Text
from ...games._wording import in_order
from .viewpoint import Viewpoint


def last_score(table: Table) -> int | None:
    """Where in the history the round on show was scored, if it was and the game said so."""
    history, start = table.shown.history, table.shown.round_start
    places = reversed(range(start, len(history)))
    return next((place for place in places if isinstance(history[place], Scored)), None)


def score_grid(at: Viewpoint, scored: Scored | None) -> Grid:
    """One round: what each player was left with, the leader first, then those who are out."""
    t, words, state, extras = at.t, at.words, at.table.shown.state, at.plugin.extras
    counted = scored.totals if scored else state.totals
    totals = {seat: total for seat, total in enumerate(counted) if total is not None}
    sign = {"lowest": 1, "highest": -1, None: 0}[at.presenter.best]
    ranked = sorted(totals, key=lambda seat: sign * totals[seat])
    seats = [*ranked, *(seat for seat in range(len(counted)) if seat not in totals)]

    def left(seat: int) -> str:
        if scored is None or seat not in totals:
            return t("table.out.note")
        return words.cards(in_order(scored.hands[seat] or ())) or t("cards.none")

    columns = {t("table.column.player"): [words.name(seat) for seat in seats]}
    if scored and any(scored.hands):
        columns[t("table.column.left")] = [*map(left, seats)]
    if scored:
        columns[t("table.column.round")] = [_signed(scored.points[seat]) for seat in seats]
    columns[t("table.column.total")] = [str(totals.get(seat, state.totals[seat])) for seat in seats]
    if counters := extras.counters(words, state):
        columns[counters[0]] = [str(counters[1][s]) if s in totals else "" for s in seats]
    limit = extras.limit(at.table.charter.rules)
    return Grid(
        header=[*columns],
        rows=[*zip(*columns.values(), strict=True)],
        mine=seats.index(words.seat) if words.seat in seats else None,
        gauges=[totals[seat] / limit for seat in ranked] if limit else (),
        gauge_title=t("table.column.towards", target=limit) if limit else "",
    )


def _signed(points: int | None) -> str:
    return "" if points is None else f"{points:+}"


def _before(scored: Scored) -> list[int | None]:
    """The totals with which that round began."""
    pairs = zip(scored.totals, scored.points, strict=True)
    return [None if total is None or points is None else total - points for total, points in pairs]


def all_rounds(at: Viewpoint) -> Tab:
    """Every round's points, and who is who."""
    t, words, table, state = at.t, at.words, at.table, at.table.shown.state
    scores = [event for event in table.shown.history if isinstance(event, Scored)]
    counters = at.plugin.extras.counters(words, state)
    rows: list[tuple[str, ...]] = []
    for number, scored in enumerate(scores, 1):
        rows.append((t("table.round", n=number), *map(_signed, scored.points)))
        restart = _before(scores[number]) if number < len(scores) else state.totals
        changes = [
            "" if old is None or new is None or old == new else _signed(new - old)
            for old, new in zip(scored.totals, restart, strict=True)
        ]
        if counters and any(changes):  # So that each column adds up to its total.
            rows.append((counters[0], *changes))
    if table.charter.continues:
        rows.insert(0, (t("table.carried"), *map(str, table.charter.continues.totals)))
    rows.append((t("table.column.total"), *map(str, state.totals)))
    items: list[Item] = [
        Text(),
        Grid(["", *map(words.name, range(len(words.names)))], rows, mine=len(rows) - 1),
        Text(),
        Heading(t("table.fingerprints")),
    ]
    for name, player in zip(words.names, table.charter.players, strict=True):
        items.append(Text(f"{fingerprint(player.key)}  {name}"))
    return Tab(t("table.all_rounds"), items)
