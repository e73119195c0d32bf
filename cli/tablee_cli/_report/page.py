"""The report, from top to bottom: the winner, the verdict, the scores, the rounds, the proof."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tablee_node.names import fingerprint
from tablee_protocol import Charter, Verdict

from .._files.logs import Checked
from .._text.translator import Translator
from .._wording import verdict as words
from .._wording.lineup import Occupant
from .._wording.narration import game_result
from .._wording.rules import variants
from .._wording.times import date
from ..games._plugin import FullPlugin, plugin_named
from ..games._wording import Wording
from .chart import Chart, swatch
from .markup import Content, Html, grid, joined, tag
from .rounds import name_tag, round_section, seating_notes
from .scores import RoundScore, round_scores

_STYLE = Path(__file__).with_name("style.css")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def page(t: Translator, checked: Checked) -> str:
    verdict = checked.verdict
    title = (words.summary(t, verdict) or [t("report.untitled")])[0]
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"Tablée · {title}"),
        tag("style", Html(_STYLE.read_text(encoding="utf-8"))),
    )
    first, *others = filter(None, (_result(t, verdict), title, *_facts(t, checked)))
    banner = tag("header", tag("p.brand", "Tablée ♠ ♥ ♦ ♣"), tag("h1", first), _paragraphs(others))
    ruling = tag(
        f"section.verdict.{verdict.kind}",
        tag("span.mark", words.mark(verdict), aria_hidden="true"),
        tag("h2", words.headline(t, verdict)),
        _paragraphs(words.explanation(t, verdict)),
    )
    body = tag("body", banner, tag("main", ruling, _game(t, checked)))
    return f"<!doctype html>\n{tag('html', head, body, lang=t.language)}\n"


def _result(t: Translator, verdict: Verdict) -> str:
    if verdict.kind != "finished" or not verdict.charter:
        return ""
    plugin = plugin_named(verdict.charter.game, verdict.charter.revision)
    wording = words.last_lineup(verdict).worded(Wording(plugin.translator(t)))
    return game_result(wording, verdict.winners or ())


def _facts(t: Translator, checked: Checked) -> Iterator[str]:
    if checked.saved is not None:
        yield t("report.saved", date=date(t, checked.saved))
    yield _variants(t, checked.verdict)


def _variants(t: Translator, verdict: Verdict) -> str:
    if verdict.charter is None or verdict.rounds is None:
        return ""
    plugin = plugin_named(verdict.charter.game, verdict.charter.revision)
    return " · ".join(variants(t, plugin.game, verdict.charter.rules))


def _paragraphs(texts: Sequence[str]) -> Html:
    return joined(tag("p", text) for text in texts)


def _game(t: Translator, checked: Checked) -> Iterator[Html]:
    verdict, charter = checked.verdict, checked.verdict.charter
    if charter is None or verdict.head is None:
        return
    lineup = words.last_lineup(verdict)
    scores = list(round_scores(charter, checked.rounds))
    headings = (t("verdict.player"), t("verdict.total"))
    standings = [grid("standings", headings, _standings(t, verdict, lineup.occupants))]
    if changes := words.seat_changes(t, verdict):
        heading, note = (
            tag("h3", t("game.tablee.seating.heading")),
            tag("p.note", t("verdict.signers")),
        )
        standings += [heading, _paragraphs(changes), note]
    if not scores:
        yield tag("section", standings, tag("p.note", t("verdict.no-round")))
    else:
        plugin = plugin_named(charter.game, charter.revision)
        names = [occupant.name for occupant in lineup.occupants]
        sheet = _scores(plugin.translator(t), plugin, charter, names, scores)
        yield tag("section", tag("h2", t("report.scores")), standings, sheet)
        wording = Wording(plugin.translator(t))
        rounds = (round_section(plugin.presenter, wording, *each) for each in enumerate(scores, 1))
        then = scores[-1].lineup.after(scores[-1].events)
        later = seating_notes(wording, then, checked.last_seatings)
        yield tag("section", tag("h2", t("report.rounds")), rounds, later)
    origin = [line for line in words.summary(t, verdict)[1:] if line != _variants(t, verdict)]
    yield _proof(t, charter, lineup.occupants, verdict.head, origin)


def _standings(
    t: Translator, verdict: Verdict, occupants: Sequence[Occupant]
) -> Iterator[list[Content]]:
    for column, total, notes in words.score_rows(t, verdict):
        badges = [(" ", tag(f"span.badge.{fact}", note)) for fact, note in notes.items()]
        yield [[swatch(column), tag("bdi", occupants[column].name), badges], total]


def _scores(
    t: Translator,
    plugin: FullPlugin,
    charter: Charter,
    names: Sequence[str],
    scores: Sequence[RoundScore],
) -> Iterator[Html]:
    target = plugin.extras.limit(charter.rules)
    chart = Chart(scores, target)
    best = plugin.presenter.best
    caption = [t(f"report.chart_{best}" if best else "report.chart")]
    if target:
        caption.append(t("report.target", n=target))
    tallies = (tally for score in scores for tally in score.tallies.values() if tally)
    if any(tally.settled != tally.total for tally in tallies):
        caption.append(t.get("game.tablee.comeback"))
    yield tag("figure", chart.drawn(names, caption[0]), tag("figcaption.note", " ".join(caption)))
    headings = ["#", *(name_tag(column, name) for column, name in enumerate(names))]
    rows = (
        [str(number), *(_cell(score, column) for column in range(len(names)))]
        for number, score in enumerate(scores, 1)
    )
    yield grid("sheet", headings, rows)


def _cell(score: RoundScore, column: int) -> Content:
    if (tally := score.tallies.get(column)) is None:
        return "–" if column in score.tallies else ""
    points = "" if tally.points is None else tag("small", f"{tally.points:+}")
    if tally.settled != tally.total:
        return [points, tag("s", str(tally.total)), f" {tally.settled}"]
    return [points, str(tally.total)]


def _proof(
    t: Translator,
    charter: Charter,
    occupants: Sequence[Occupant],
    head: bytes,
    origin: Sequence[str],
) -> Html:
    """All that is in hexadecimal. ``origin`` tells of the game that this one follows."""
    codes = [(t("verdict.head"), head.hex(" ", 2)), (t("verdict.id"), charter.id.hex(" ", 2))]
    codes += [(t("report.key", name=each.name), fingerprint(each.player.key)) for each in occupants]
    command = f"tablee verify {t('usage.value.log')} --expect {head.hex()}"
    return tag(
        "section",
        tag("h2", t("report.proof")),
        tag("p", t("report.not-a-proof")),
        tag("pre", command),
        _paragraphs(origin),
        tag("dl.codes", (tag("div", tag("dt", k), tag("dd", tag("code", v))) for k, v in codes)),
    )
