"""The pictures that end a round and a game."""

from collections.abc import Iterator

from tablee_protocol import Event, Scored

from ..._ui.page import PLACES, CardGroup, CardRow, Guest, Podium, Showdown
from ..._wording.lists import tally_line
from ..._wording.narration import game_result, round_gestures
from ...games._extras import Feat
from ...games._wording import in_order
from .scene import face_of
from .viewpoint import Viewpoint

_MOST_HIGHLIGHTS = 3


def showdown(at: Viewpoint, place: int) -> Showdown:
    """The last card, and what each was left with at ``history[place]``, which is a score."""
    shown, words = at.table.shown, at.lineup_at(place).worded(at.words)
    scored = shown.history[place]
    assert isinstance(scored, Scored)
    groups = [
        CardGroup(in_order(hand), f"{words.name(seat)} {points:+}")
        for seat, (hand, points) in enumerate(zip(scored.hands, scored.points, strict=True))
        if hand and points is not None
    ]
    if at.lineup_at(place).players == at.players:  # Or the state is that of other seats.
        events = shown.history[shown.round_start : place]
        gestures = round_gestures(at.presenter, at.plugin.extras, words, shown.state, events)
        if last := next(
            (gesture for gesture in reversed(gestures) if gesture.card or gesture.added), None
        ):
            caption = at.t("felt.last_card", name=words.name(last.seat))
            groups.insert(0, CardGroup(last.added or [last.card], caption))
    return Showdown(CardRow(words, groups))


def podium(at: Viewpoint) -> Podium:
    """The winners first, then whoever stayed in longest, then by their totals."""
    table, totals = at.table, at.table.shown.state.totals
    winners = table.progress.winners or ()
    last_played = {
        column: place
        for lineup, start, end in at.first.stretches(table.shown.history)
        for place in range(start, end)
        if isinstance(event := table.shown.history[place], Scored)
        for column, points in lineup.by_column(event.points).items()
        if points is not None
    }
    merits = [
        (0, 0, 0)
        if seat in winners
        else (1, -last_played.get(column, 0), at.ranking_key(totals[seat]))
        for seat, column in enumerate(at.lineup.columns)
    ]
    ranks = [1 + sum(other < merit for other in merits) for merit in merits]
    places = [
        (
            ranks[seat],
            Guest(
                at.words.name(seat), face_of(at.players[seat]), at.t("felt.points", n=totals[seat])
            ),
        )
        for seat in sorted(range(len(ranks)), key=ranks.__getitem__)[:PLACES]
    ]
    tally = tally_line(at.t, table.tally) if table.tally.games > 1 else ""  # Or it is the headline.
    headline = game_result(at.words, winners)
    return Podium(headline, places if winners else [], tally, highlights(at))


def highlights(at: Viewpoint) -> list[str]:
    """For each kind of feat, whoever did best at it; the game's own kinds come first."""
    history = at.table.shown.history
    best: dict[tuple[str, int], Feat] = {}
    for lineup, start, end in at.first.stretches(history):
        for event in history[start:end]:
            for feat in _feats(at, event):
                key = feat.key, lineup.columns[feat.seat]
                before = best[key].size if key in best else 0
                if feat.adds_up or feat.size > before:
                    best[key] = feat._replace(size=feat.size + before * feat.adds_up)
    names = {column: occupant.name for column, occupant in enumerate(at.lineup.occupants)}
    names |= at.lineup.by_column(map(at.words.name, range(len(at.players))))
    told = []
    for kind in sorted(
        {kind for kind, _ in best}, key=lambda kind: (kind.startswith("tablee."), kind)
    ):
        feats = {column: feat for (key, column), feat in best.items() if key == kind}
        column = max(feats, key=lambda column: feats[column].size)
        feat = feats[column]
        if feat.adds_up:
            who = at.t.join([names[each] for each in feats if feats[each].size == feat.size])
        else:
            who = names[column]
        told.append(at.words.text(kind, name=who, n=feat.size, cards=feat.cards))
    return told[:_MOST_HIGHLIGHTS]


def _feats(at: Viewpoint, event: Event) -> Iterator[Feat]:
    yield from at.plugin.extras.feats(at.words, event)
    if isinstance(event, Scored):
        for seat, points in enumerate(event.points):
            yield Feat("tablee.feat.most_points", seat, points or 0)
