"""The report, from top to bottom: the verdict, the players, the scores, the rounds, the proof."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tablee_node.names import fingerprint
from tablee_protocol import Charter, Verdict

from .._files.logs import Checked
from .._text.translator import Translator
from .._wording import verdict as words
from ..games._plugin import FullPlugin, plugin_named
from ..games._wording import Wording
from .chart import Chart, swatch
from .markup import Content, Html, grid, joined, tag
from .rounds import RoundScore, round_section, who

_STYLE = Path(__file__).with_name("style.css")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def page(t: Translator, checked: Checked) -> str:
    verdict = checked.verdict
    title, *facts = words.summary(t, verdict) or [t("report.untitled")]
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"Tablée · {title}"),
        tag("style", Html(_STYLE.read_text(encoding="utf-8"))),
    )
    banner = tag("header", tag("p.brand", "Tablée ♠ ♥ ♦ ♣"), tag("h1", title), _paragraphs(facts))
    ruling = tag(
        f"section.verdict.{verdict.kind}",
        tag("span.mark", words.mark(verdict), aria_hidden="true"),
        tag("h2", words.headline(t, verdict)),
        _paragraphs(words.explanation(t, verdict)),
    )
    body = tag("body", banner, tag("main", ruling, _game(t, checked)))
    return f"<!doctype html>\n{tag('html', head, body, lang=t.language)}\n"


def _paragraphs(texts: Sequence[str]) -> Html:
    return joined(tag("p", text) for text in texts)


def _game(t: Translator, checked: Checked) -> Iterator[Html]:
    verdict, charter = checked.verdict, checked.verdict.charter
    if charter is None or verdict.head is None:
        return
    names = words.seat_names(charter)
    scores = [RoundScore.of(opened) for opened in checked.rounds]
    headings = (t("verdict.player"), t("verdict.total"))
    standings = grid("standings", headings, _standings(t, verdict, names))
    if not scores:
        yield tag("section", standings, tag("p.note", t("verdict.no-round")))
    else:
        plugin = plugin_named(charter.game, charter.revision)
        sheet = _scores(plugin.translator(t), plugin, charter, scores)
        yield tag("section", tag("h2", t("report.scores")), standings, sheet)
        wording = Wording(plugin.translator(t), names)
        rounds = (round_section(plugin.presenter, wording, *each) for each in enumerate(scores, 1))
        yield tag("section", tag("h2", t("report.rounds")), rounds)
    yield _proof(t, charter, verdict.head)


def _standings(t: Translator, verdict: Verdict, names: Sequence[str]) -> Iterator[list[Content]]:
    for seat, total in enumerate(verdict.totals or ()):
        notes = words.seat_notes(t, verdict, seat)
        badges = [(" ", tag(f"span.badge.{fact}", note)) for fact, note in notes.items()]
        yield [[swatch(seat), tag("bdi", names[seat]), badges], str(total)]


def _scores(
    t: Translator, plugin: FullPlugin, charter: Charter, scores: Sequence[RoundScore]
) -> Iterator[Html]:
    names, target = words.seat_names(charter), plugin.extras.limit(charter.rules)
    start = charter.continues.totals if charter.continues else [0] * len(names)
    chart = Chart(start, scores, target)
    best = plugin.presenter.best
    caption = [t(f"report.chart_{best}" if best else "report.chart")]
    if target:
        caption.append(t("report.target", target=target))
    if any(_came_back(score, seat) for score in scores for seat in range(len(names))):
        caption.append(t.get("game.tablee.comeback"))
    yield tag("figure", chart.drawn(names, caption[0]), tag("figcaption.note", " ".join(caption)))
    headings = ["#", *(who(seat, name) for seat, name in enumerate(names))]
    rows = (
        [str(number), *(_cell(score, seat) for seat in range(len(names)))]
        for number, score in enumerate(scores, 1)
    )
    yield grid("sheet", headings, rows)


def _came_back(score: RoundScore, seat: int) -> bool:
    return score.totals[seat] not in (None, score.settled[seat])


def _cell(score: RoundScore, seat: int) -> Content:
    if (total := score.totals[seat]) is None:
        return "–"
    points = tag("small", f"{score.scored.points[seat] or 0:+}") if score.scored else ""
    if _came_back(score, seat):
        return [points, tag("s", str(total)), f" {score.settled[seat]}"]
    return [points, str(total)]


def _proof(t: Translator, charter: Charter, head: bytes) -> Html:
    codes = [(t("verdict.head"), head.hex(" ", 2)), (t("verdict.id"), charter.id.hex(" ", 2))]
    for name, player in zip(words.seat_names(charter), charter.players, strict=True):
        codes.append((t("report.key", name=name), fingerprint(player.key)))
    command = f"tablee verify {t('usage.value.log')} --expect {head.hex()}"
    return tag(
        "section",
        tag("h2", t("report.proof")),
        tag("p", t("report.not-a-proof")),
        tag("pre", command),
        tag("dl.codes", (tag("div", tag("dt", k), tag("dd", tag("code", v))) for k, v in codes)),
    )
