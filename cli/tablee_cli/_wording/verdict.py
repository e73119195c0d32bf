"""A verdict, for someone who knows the cards and not the cryptography."""

from tablee_node import games
from tablee_node.errors import NodeError
from tablee_node.names import clean, distinct, fingerprint
from tablee_protocol import Charter, Verdict

from .._errors import explain
from .._text.translator import Translator
from .._text.typography import aligned, wrap
from ..games._plugin import plugin_named
from .rules import variants

_MARKS = {"finished": "✓", "unfinished": "…", "cheated": "✗", "damaged": "✗", "unreadable": "✗"}


def seat_names(charter: Charter) -> list[str]:
    """Printable and all different, whatever the log's author wrote."""
    names: list[str] = []
    for seat, player in enumerate(charter.players):
        names.append(distinct(clean(player.name) or f"#{seat + 1}", names))
    return names


def cheat_reason(t: Translator, reason: str) -> str:
    """What a convicted seat did, in a sentence. The translator is the game's."""
    if t.has(f"verdict.cheat.{reason}"):
        return t(f"verdict.cheat.{reason}")
    return t("verdict.illegal-move", rule=t.get(f"game.refusal.{reason}") or clean(reason))


def mark(verdict: Verdict) -> str:
    return _MARKS[verdict.kind]


def headline(t: Translator, verdict: Verdict) -> str:
    culprit = ""
    if verdict.charter and verdict.culprit is not None:
        culprit = seat_names(verdict.charter)[verdict.culprit]
    return t(f"verdict.headline.{verdict.kind}", name=culprit)


def explanation(t: Translator, verdict: Verdict) -> list[str]:
    """What the verdict means and what to do about it, a paragraph an item."""
    names = seat_names(verdict.charter) if verdict.charter else []
    match verdict.kind:
        case "finished":
            return [t("verdict.finished")]
        case "unfinished":
            awaited = t.join([names[seat] for seat in verdict.awaiting])
            torn = [t("verdict.cut-short")] if verdict.reason else []
            return [t("verdict.unfinished", names=awaited), *torn]
        case "cheated":
            assert verdict.charter is not None
            assert verdict.culprit is not None
            player = verdict.charter.players[verdict.culprit]
            name, key = names[verdict.culprit], fingerprint(player.key)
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
        pairs = zip(seat_names(charter), sequel.totals, strict=True)
        totals = ", ".join(f"{name} {total}" for name, total in pairs)
        earlier = {"id": sequel.id[:8].hex(), "head": fingerprint(sequel.head)}
        # With no points carried, a log does not tell a rematch from a game that was cut short.
        origin, without = ("continues", "left") if any(sequel.totals) else ("follows", "absent")
        lines.append(t(f"verdict.{origin}", totals=totals, **earlier))
        if left := [f"{clean(seat.name)} ({fingerprint(seat.key)})" for seat in sequel.left]:
            lines.append(t(f"verdict.{without}", names=t.join(left)))
    return lines


def seat_notes(t: Translator, verdict: Verdict, seat: int) -> dict[str, str]:
    """What stands beside a seat's name: each fact that holds, with its words."""
    assert verdict.charter is not None
    facts = {
        "winner": verdict.kind != "damaged" and seat in (verdict.winners or ()),
        "culprit": seat == verdict.culprit,
        "character": verdict.charter.players[seat].runner is not None,
    }
    return {fact: t(f"verdict.note.{fact}") for fact, holds in facts.items() if holds}


def verdict_lines(t: Translator, verdict: Verdict, width: int) -> list[str]:
    lines = wrap(f"{mark(verdict)} {headline(t, verdict)}", width)
    lines += wrap("\n".join(explanation(t, verdict)), width, "  ")
    charter, totals, head = verdict.charter, verdict.totals, verdict.head
    if charter is None or totals is None or head is None:
        return lines
    rows = [[t("verdict.player"), t("verdict.total"), t("verdict.key"), ""]]
    for seat, name in enumerate(seat_names(charter)):
        total, key = f"{totals[seat]:>5}", fingerprint(charter.players[seat].key)
        rows.append([name, total, key, ", ".join(seat_notes(t, verdict, seat).values())])
    lines += ["", *wrap("\n".join(summary(t, verdict)), width), ""]
    lines += [*(f"  {row}" for row in aligned(rows)), ""]
    lines += aligned([[t("verdict.id"), charter.id.hex()], [t("verdict.head"), head.hex()]])
    if verdict.kind == "finished":
        lines += ["", *wrap(t("verdict.compare"), width), f"  {fingerprint(head)}…"]
    return lines
