"""The four commands that read a log, on logs whose seats change."""

import json
import re

import pytest
from msgspec.structs import replace

from tablee_cli._files.logs import check_log
from tablee_cli._text.translator import Translator
from tablee_cli._wording.verdict import verdict_lines
from tablee_node.names import fingerprint
from tablee_protocol import rami
from tests.protocol.seating import support
from tests.protocol.seating.conftest import proofs_checked_once  # noqa: F401
from tests.protocol.seating.support import alone, at, nodes, play, reseat, started
from tests.protocol.support import HUIT
from tests.samples.make_seating_logs import evening

from ..report.test_report import Page
from ..support import LOGS, spawn

SAMPLE = LOGS / "seatings.tablee"
CHANGES = {
    "en": [
        "Before round 2: Zoé takes Gaston's seat.",
        "During round 2: Max leaves the table. Noah sits down, with 42 points."
        " The round is dealt again.",
        "Before round 3: Max sits down, with 55 points.",
    ],
    "fr": [
        "Avant la manche 2 : Zoé prend la place de Gaston.",
        "Pendant la manche 2 : Max quitte la table. Noah s'assoit à la table, avec 42 points."
        " On redonne les cartes.",
        "Avant la manche 3 : Max s'assoit à la table, avec 55 points.",
    ],
}


def names(seats):
    return [seat["name"] for seat in seats]


def exported(tablee, log):
    return [json.loads(line) for line in tablee("export", log).out.splitlines()]


def replayed(log, language="en"):
    done = spawn("replay", log, "--plain", "--lang", language, input=b"", env={"PYTHONUTF8": "1"})
    return " ".join(done.stdout.decode().split())


def sheet(page):
    """The text of each cell of the report's score table."""
    table = re.search(r'<table class="sheet">.*?</table>', page.read_text(encoding="utf-8"))[0]
    rows = (re.findall(r"<t[dh]\b.*?</t[dh]>", row) for row in table.split("<tr>"))
    return [[" ".join(re.sub("<.*?>", " ", c).split()) for c in row] for row in rows if row]


def saved(folder, log):
    (path := folder / "game.tablee").write_bytes(log)
    return path


def test_seats_still_sign_the_bytes_of_the_sample():
    assert evening().log == SAMPLE.read_bytes()


def test_json_goes_by_the_last_seating(tablee):
    result = tablee("verify", SAMPLE, "--json")
    data, seatings = result.json, result.json["seatings"]
    assert (result.code, names(data["seats"])) == (0, ["Léa", "Max", "Zoé", "Noah"])
    assert (data["totals"], data["winners"], data["continues"]) == ([99, 98, 60, 48], [3], None)
    assert [(each["round"], names(each["left"]), names(each["joined"])) for each in seatings] == [
        (2, ["Gaston"], ["Zoé"]),
        (2, ["Max"], ["Noah"]),
        (3, [], ["Max"]),
    ]
    assert seatings[1]["left"] == seatings[2]["joined"] == [data["seats"][1]]
    assert tablee("verify", SAMPLE, "--expect", data["head"]).code == 0
    assert tablee("verify", SAMPLE, "--expect", data["id"]).code == 1


@pytest.mark.parametrize("language", CHANGES)
def test_verify_report_and_replay_tell_every_change(tablee, tmp_path, language):
    page = tmp_path / "page.html"
    assert tablee("report", SAMPLE, "-o", page, "--lang", language).code == 0
    verdict, replay = tablee("verify", SAMPLE, "--lang", language).said, replayed(SAMPLE, language)
    for change in CHANGES[language]:
        assert change in verdict
        assert change in " ".join(Page(page).text.split())
        assert change.partition(": ")[2] in replay
    _, first, second, third = replay.split("== Le Huit")
    for text, seated in [(first, "Max Gaston"), (second, "Zoé Noah"), (third, "Max Zoé Noah")]:
        hands = re.findall(r"(Max|Gaston|Zoé|Noah) ?:", text)
        assert list(dict.fromkeys(hands)) == seated.split()


def test_a_cut_is_told_and_the_cards_that_nobody_saw_are_unknown(tablee, tmp_path):
    log, page = LOGS / "cuts.tablee", tmp_path / "cuts.html"
    replay = replayed(log)
    assert "Max: ace of spades, 7 unseen cards" in replay
    assert "Noah takes over from Max, with new cards." in replay
    assert "Robot 1 takes Zoé's seat." in replay  # Her hand was empty, so it got no new cards.
    assert exported(tablee, log)[1]["hands"][1].count(None) == 7
    for each, is_explained in ((log, True), (SAMPLE, False)):
        tablee("report", each, "-o", page)
        assert ("Question marks stand for" in page.read_text(encoding="utf-8")) == is_explained


@pytest.mark.parametrize(("name", "hid"), [("cuts", True), ("seatings", True), ("sequel", False)])
def test_a_verdict_does_not_vouch_for_cards_that_were_never_shown(tablee, name, hid):
    said = tablee("verify", LOGS / f"{name}.tablee").said
    assert ("could not be checked" in said, "nobody broke a rule" in said) == (hid, not hid)


def test_export_numbers_the_seats_as_each_seating_says(tablee):
    events = exported(tablee, SAMPLE)
    seatings = [event for event in events if event["event"] == "seating"]
    assert [event["seats"] for event in (events[0], *seatings)] == [
        ["Léa", "Max", "Gaston"],
        ["Léa", "Max", "Zoé"],
        ["Léa", "Zoé", "Noah"],
        ["Léa", "Max", "Zoé", "Noah"],
    ]
    assert {(event["hands"], event["stock"]) for event in seatings} == {(None, None)}
    totals = events[0]["totals"]
    for event in events:
        if event["event"] == "score":
            assert event["totals"] == [a + b for a, b in zip(totals, event["points"], strict=True)]
        totals = event.get("totals", totals)


def test_report_has_one_column_and_one_line_for_each_who_ever_sat(tablee, tmp_path):
    tablee("report", SAMPLE, "-o", page := tmp_path / "page.html")
    header, *rows = sheet(page)
    assert header == ["#", "Léa", "Max", "Gaston", "Zoé", "Noah"]
    scores = [event for event in exported(tablee, SAMPLE) if event["event"] == "score"]
    for row, score, columns in zip(rows, scores, [(1, 2, 3), (1, 4, 5), (1, 2, 4, 5)], strict=True):
        cells = zip(columns, score["points"], score["totals"], strict=True)
        filled = {column: cell for column, cell in enumerate(row) if column and cell}
        assert filled == {column: f"{points:+} {total}" for column, points, total in cells}
    assert (len(Page(page).all("g")), len(Page(page).all("circle"))) == (5, 10)


@pytest.fixture
def scored():
    return play(started(nodes(3), HUIT, {"target": 500}), at("commit", 1))


def test_a_conviction_after_a_seating_names_the_newcomer(tablee, tmp_path, scored):
    lea, _, zoe = scored
    noah = nodes(4)[3]
    reseat(lea, [noah, lea], [2, 0])
    lea.add(noah.forge(b"no commitment"))
    log, page = saved(tmp_path, lea.log), tmp_path / "page.html"
    data = tablee("verify", log, "--json").json
    assert (data["verdict"], data["culprit"], data["culprit_key"]) == ("cheated", 0, noah.key.hex())
    assert tablee("verify", log, "--json", "--expect", "0" * 16).json["culprit_key"] is None
    assert "Noah a triché." in tablee("verify", log, "--lang", "fr").said
    for command in (["verify"], ["export"], ["report", "-o", page]):
        result = tablee(*command, log)
        assert (result.code, "Noah cheated." in result.said) == (1, True)
    change = "Before round 2: Max leaves the table. Noah takes Zoé's seat."
    assert change in Page(page).text
    assert change in replayed(log)
    assert exported(tablee, log)[-1]["seats"] == ["Noah", "Léa"]

    # A verdict may also blame a key that has lost its seat.
    t = Translator("en")
    verdict = replace(check_log(t, log).verdict, culprit=None, _culprit_key=zoe.key)
    said = " ".join(" ".join(verdict_lines(t, verdict, 80)).split())
    assert said.startswith("✗ Zoé cheated.")
    assert f"Zoé {fingerprint(zoe.key)} cheated, left" in said


def test_one_player_who_replaces_all_the_others_is_shown_to(tablee, tmp_path, scored):
    lea = scored[0]
    log = saved(tmp_path, alone(lea, lea.log)[1])
    result = tablee("verify", log)
    assert result.code == 3
    for name in ("Max", "Zoé"):
        told = f"{name} bis takes {name}'s seat. {name} bis is a character, run by Léa's computer."
        assert told in result.said
    assert "waiting for Léa, Max bis and Zoé bis" in result.said
    assert tablee("verify", log, "--expect", lea.referee.head.hex()).code == 1


def test_a_buy_back_belongs_to_the_one_who_took_the_seat(tablee, tmp_path):
    lea, _, zoe, noah = support.at_the_buybacks()
    busted = lea.referee.state.totals
    table = reseat(lea, [lea, noah, zoe])
    play(table, lambda referee: referee.step_kind == "commit", lambda *_: rami.BuyBack())
    log, page = saved(tmp_path, lea.log), tmp_path / "page.html"
    tablee("report", log, "-o", page)
    header, row = sheet(page)
    assert header[1:] == ["Léa", "Max", "Zoé", "Noah"]
    assert (row[2], row[4]) == (f"+{busted[1]} {busted[1]}", "")
    for text in (Page(page).text, replayed(log)):
        assert re.search(r"Points: Léa .*, Max .*Noah takes Max's seat\..*Noah buys", text)
    assert [event["event"] for event in exported(tablee, log)].count("seating") == 2
