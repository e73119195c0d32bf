"""A verdict, for someone who knows the cards and not the cryptography."""

from collections.abc import Iterator

from tablee_node import games
from tablee_node.errors import NodeError
from tablee_node.names import clean, fingerprint
from tablee_protocol import Charter, Charter2, Verdict

from .._errors import explain
from .._text.translator import Translator
from .._text.typography import aligned, wrap
from ..games._plugin import plugin_named
from ..games._wording import Wording
from .lineup import Lineup
from .rules import variants
from .seatings import dated_seatings

_MARKS = {"finished": "✓", "unfinished": "…", "cheated": "✗", "damaged": "✗", "unreadable": "✗"}


def _first_lineup(verdict: Verdict) -> Lineup:
    return Lineup.of(verdict.charter.players if verdict.charter else ())


def last_lineup(verdict: Verdict) -> Lineup:
    """The lineup by which the verdict numbers its seats."""
    return _first_lineup(verdict).after(verdict.seatings)


def _culprit(verdict: Verdict) -> tuple[Lineup, int]:
    """The last lineup that seats the key at fault, and its seat there."""
    return [
        (lineup, seat)
        for lineup, _, _ in _first_lineup(verdict).stretches(verdict.seatings)
        for seat, player in enumerate(lineup.players)
        if player.key == verdict.culprit_key
    ][-1]


def cheat_reason(t: Translator, reason: str) -> str:
    """What a convicted seat did, in a sentence. The translator is the game's."""
    if t.has(f"verdict.cheat.{reason}"):
        return t(f"verdict.cheat.{reason}")
    return t("verdict.illegal-move", rule=t.get(f"game.refusal.{reason}") or clean(reason))


def mark(verdict: Verdict) -> str:
    return _MARKS[verdict.kind]


def headline(t: Translator, verdict: Verdict) -> str:
    culprit = ""
    if verdict.culprit_key:
        lineup, seat = _culprit(verdict)
        culprit = lineup.names[seat]
    return t(f"verdict.headline.{verdict.kind}", name=culprit)


def explanation(t: Translator, verdict: Verdict) -> list[str]:
    """What the verdict means and what to do about it, a paragraph an item."""
    match verdict.kind:
        case "finished":
            hid_cards = any(seating.cut or seating.redealt for seating in verdict.seatings)
            return [t("verdict.finished-unseen" if hid_cards else "verdict.finished")]
        case "unfinished":
            names = last_lineup(verdict).names
            awaited = t.join([names[seat] for seat in verdict.awaiting])
            torn = [t("verdict.cut-short")] if verdict.reason else []
            return [t("verdict.unfinished", names=awaited), *torn]
        case "cheated":
            assert verdict.charter is not None
            lineup, culprit = _culprit(verdict)
            names, player = lineup.names, lineup.players[culprit]
            name, key = names[culprit], fingerprint(player.key)
            proof = [t("verdict.cheated", name=name, key=key, step=verdict.step)]
            if player.runner is not None:
                proof.append(t("verdict.run-by", name=name, runner=names[player.runner]))
            texts = plugin_named(verdict.charter.game, verdict.charter.revision).translator(t)
            return [cheat_reason(texts, verdict.reason or ""), " ".join(proof)]
        case "damaged":
            where = " " + t("verdict.from-step", step=verdict.step) if verdict.step else ""
            return [t(f"verdict.flaw.{verdict.reason}") + where, t("verdict.damaged")]
    if verdict.reason == "unknown-game" and verdict.charter:
        return _about_missing_game(t, verdict.charter)
    return [t(f"verdict.flaw.{verdict.reason}")]


def _about_missing_game(t: Translator, charter: Charter) -> list[str]:
    unknown, name, needed = t("verdict.flaw.unknown-game"), clean(charter.game), charter.revision
    try:
        installed = sorted(games.revisions(charter.game))
    except NodeError as error:
        if error.reason == "broken-game":
            return [explain(t, error)]
        return [unknown, t("verdict.flaw.names-game", game=name, revision=needed)]
    if needed in installed or games.is_own(charter.game):  # Only a newer Tablée can read it.
        return [unknown]
    have = t.join([*map(str, installed)])
    return [t("verdict.flaw.other-revision", game=name, revision=needed, installed=have)]


def summary(t: Translator, verdict: Verdict) -> list[str]:
    """Which game it was: a title, then its variants and what it continues, if any."""
    charter = verdict.charter
    if charter is None or verdict.rounds is None:
        return []
    plugin = plugin_named(charter.game, charter.revision)
    title = [
        plugin.title(t),
        clean(charter.table),
        t("verdict.rounds", n=verdict.rounds) if verdict.rounds else t("verdict.no-rounds"),
    ]
    lines = [" · ".join(filter(None, title))]
    if chosen := variants(t, plugin.game, charter.rules):
        lines.append(" · ".join(chosen))
    if sequel := charter.continues:
        pairs = zip(_first_lineup(verdict).names, sequel.totals, strict=True)
        totals = ", ".join(f"{name} {total}" for name, total in pairs)
        earlier = {"id": sequel.id[:8].hex(), "head": fingerprint(sequel.head)}
        # With no points carried, a log does not tell a rematch from a game that was cut short.
        origin, without = ("continues", "left") if any(sequel.totals) else ("follows", "absent")
        lines.append(t(f"verdict.{origin}", totals=totals, **earlier))
        if left := [f"{clean(seat.name)} ({fingerprint(seat.key)})" for seat in sequel.left]:
            lines.append(t(f"verdict.{without}", names=t.join(left)))
    elif isinstance(charter, Charter2) and (before := charter.follows):
        lines.append(t("verdict.follows", id=before.id[:8].hex(), head=fingerprint(before.head)))
    return lines


def seat_changes(t: Translator, verdict: Verdict) -> list[str]:
    """Who left, who was replaced and who joined, and when: a paragraph for each seating."""
    return list(dated_seatings(Wording(t), _first_lineup(verdict), verdict.seatings))


def score_rows(t: Translator, verdict: Verdict) -> Iterator[tuple[int, str, dict[str, str]]]:
    """Each seat, then each occupant who has left: their column, their total, and their notes.

    The notes are the facts that stand beside a name, each with its words.
    """
    lineup = last_lineup(verdict)
    totals = lineup.by_column(verdict.totals or ())
    winners = [lineup.columns[seat] for seat in verdict.winners or ()]
    for column in (*lineup.columns, *lineup.former):
        player = lineup.occupants[column].player
        facts = {
            "winner": verdict.kind != "damaged" and column in winners,
            "culprit": player.key == verdict.culprit_key,
            "character": player.runner is not None,
            "former": column not in totals,
        }
        notes = {fact: t(f"verdict.note.{fact}") for fact, holds in facts.items() if holds}
        yield column, str(totals.get(column, "")), notes


def verdict_lines(t: Translator, verdict: Verdict, width: int) -> list[str]:
    lines = wrap(f"{mark(verdict)} {headline(t, verdict)}", width)
    lines += wrap("\n".join(explanation(t, verdict)), width, "  ")
    charter, totals, head = verdict.charter, verdict.totals, verdict.head
    if charter is None or totals is None or head is None:
        return lines
    rows = [[t("verdict.player"), t("verdict.total"), t("verdict.key"), ""]]
    occupants = last_lineup(verdict).occupants
    for column, total, notes in score_rows(t, verdict):
        name, key = occupants[column].name, fingerprint(occupants[column].player.key)
        rows.append([name, f"{total:>5}", key, ", ".join(notes.values())])
    lines += ["", *wrap("\n".join(summary(t, verdict)), width), ""]
    lines += [*(f"  {row}" for row in aligned(rows)), ""]
    if changes := seat_changes(t, verdict):
        lines += [t("game.tablee.seating.heading"), *wrap("\n".join(changes), width, "  ")]
        lines += [*wrap(t("verdict.signers"), width), ""]
    lines += aligned([[t("verdict.id"), charter.id.hex()], [t("verdict.head"), head.hex()]])
    if verdict.kind == "finished":
        lines += ["", *wrap(t("verdict.compare"), width), f"  {fingerprint(head)}…"]
    return lines
