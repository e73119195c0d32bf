"""Scores as tables."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from tablee_node.names import fingerprint
from tablee_node.snapshots import Table
from tablee_protocol import Reseated, Scored

from ..._ui.page import Action, Grid, Heading, Item, Tab, Text
from ..._ui.screen import Navigator, command
from ..._wording.seatings import dated_seatings
from ...games._wording import in_order
from .scene import face_of
from .viewpoint import Viewpoint


def last_score(table: Table) -> int | None:
    """Where in the history the round on show was scored, if it was and the game said so."""
    history, start = table.shown.history, table.shown.round_start
    places = reversed(range(start, len(history)))
    return next((place for place in places if isinstance(history[place], Scored)), None)


def score_grid(at: Viewpoint, scored: Scored | None) -> Grid:
    """One round: what each player was left with, the leader first, then those who are out."""
    t, state, extras = at.t, at.table.shown.state, at.plugin.extras
    # The rows are those who played the round, whereas the state is that of the present seats.
    lineup = at.lineup_at(last_score(at.table) or 0) if scored else at.lineup
    words = lineup.worded(at.words)
    counted = scored.totals if scored else state.totals
    totals = {seat: total for seat, total in enumerate(counted) if total is not None}
    ranked = sorted(totals, key=lambda seat: at.ranking_key(totals[seat]))
    seats = [*ranked, *(seat for seat in range(len(counted)) if seat not in totals)]

    def left(seat: int) -> str:
        if scored is None or seat not in totals:
            return t("table.out.note")
        return words.cards(in_order(scored.hands[seat] or ())) or t("cards.none")

    def present(values: Sequence[int], seat: int) -> str:
        return str(at.lineup.by_column(values).get(lineup.columns[seat], ""))

    columns = {t("table.column.player"): [words.name(seat) for seat in seats]}
    if scored and any(scored.hands):
        columns[t("table.column.left")] = [*map(left, seats)]
    if scored:
        columns[t("table.column.round")] = [_signed(scored.points[seat]) for seat in seats]
    columns[t("table.column.total")] = [
        str(totals[seat]) if seat in totals else present(state.totals, seat) for seat in seats
    ]
    if counters := extras.counters(at.words, state):
        columns[counters[0]] = [present(counters[1], s) if s in totals else "" for s in seats]
    limit = extras.limit(at.table.charter.rules)
    return Grid(
        header=[*columns],
        rows=[*zip(*columns.values(), strict=True)],
        mine=seats.index(words.seat) if words.seat in seats else None,
        gauges=[totals[seat] / limit for seat in ranked] if limit else (),
        faces=[face_of(lineup.players[seat]) for seat in seats],
        gauge_title=t("table.column.towards", target=limit) if limit else "",
    )


def _signed(points: int | None) -> str:
    return "" if points is None else f"{points:+}"


def _before(scored: Scored) -> list[int | None]:
    """The totals with which that round began."""
    pairs = zip(scored.totals, scored.points, strict=True)
    return [None if total is None or points is None else total - points for total, points in pairs]


def _rows(at: Viewpoint) -> Iterator[tuple[str, Mapping[int, str]]]:
    """Each row's label and its cells by column, such that a column adds up to its total."""
    t, table, lineup = at.t, at.table, at.first
    counters = at.plugin.extras.counters(at.words, table.shown.state)
    totals: Sequence[int | None] = [None] * len(lineup.players)

    def changes(later: Mapping[int | None, int | None]) -> Iterator[tuple[str, dict[int, str]]]:
        """What no score accounts for between ``totals`` and these, such as a buy-back."""
        cells = {
            lineup.columns[seat]: _signed(new - old)
            for seat, old in enumerate(totals)
            if old is not None and (new := later.get(seat)) is not None and new != old
        }
        if counters and cells:
            yield counters[0], cells

    if carried := table.charter.continues:
        yield t("table.carried"), lineup.by_column(map(str, carried.totals))
    number = 0
    for event in table.shown.history:
        if isinstance(event, Scored):
            yield from changes(dict(enumerate(_before(event))))
            number, totals = number + 1, event.totals
            yield t("table.round", n=number), lineup.by_column(map(_signed, event.points))
        elif isinstance(event, Reseated):
            yield from changes(dict(zip(event.continues, event.totals, strict=True)))
            seated, lineup, totals = lineup, lineup.after([event]), event.totals
            arrivals = {
                lineup.columns[seat]: str(event.totals[seat])
                for seat, old in enumerate(event.continues)
                if old is None or seated.columns[old] != lineup.columns[seat]
            }
            if arrivals:
                yield t("game.tablee.seating.row"), arrivals
    yield from changes(dict(enumerate(table.shown.state.totals)))
    yield t("table.column.total"), lineup.by_column(map(str, table.shown.state.totals))


def all_rounds(at: Viewpoint) -> Tab:
    """Every round's points for all who have held a seat, and the changes of seat."""
    t, words, occupants = at.t, at.words, at.lineup.occupants
    seated = at.lineup.by_column(map(words.name, range(len(words.names))))
    header = ["", *(seated.get(column, occupant.name) for column, occupant in enumerate(occupants))]
    rows = [
        (label, *(cells.get(column, "") for column in range(len(occupants))))
        for label, cells in _rows(at)
    ]
    items: list[Item] = [Text(), Grid(header, rows, mine=len(rows) - 1), Text()]
    if seatings := [event for event in at.table.shown.history if isinstance(event, Reseated)]:
        changes = map(Text, dated_seatings(words, at.first, seatings))
        items += [Heading(t("game.tablee.seating.heading")), *changes, Text()]
    return Tab(t("felt.scores"), items)


def head_line(at: Viewpoint) -> Text:
    head = at.table.progress.head
    return Text(at.t("table.head", head=head.hex(), short=fingerprint(head)))


def details(at: Viewpoint) -> Tab:
    """All that is in hexadecimal, for those who want to check who is who."""
    keys = [Text(f"{fingerprint(each.player.key)}  {each.name}") for each in at.lineup.occupants]
    return Tab(
        at.t("console.command.details"),
        [Heading(at.t("table.fingerprints")), *keys, Text(), head_line(at)],
    )


def details_button(shell: Navigator, at: Viewpoint) -> Action:
    button = command(at.t, "details", lambda: shell.read(details(at)))
    return replace(button, about=at.t("felt.details_about"))
