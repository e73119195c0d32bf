"""`tablee report`: one page that holds the whole game, and runs nothing."""

import json
from html.parser import HTMLParser

import pytest

from tests.protocol import support

from ..support import LOGS, altered, flipped, recorded


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data.replace("\u00a0", " ")

    def all(self, name):
        return [attributes for tag, attributes in self.elements if tag == name]


@pytest.fixture
def page(tmp_path):
    return tmp_path / "page.html"


def test_the_page_tells_every_round(tablee, page):
    assert tablee("report", LOGS / "rami.tablee", "-o", page).code == 0
    lines = (LOGS / "rami.export.jsonl").read_text(encoding="utf-8").splitlines()
    events, read = [json.loads(line) for line in lines], Page(page)

    def of(kind):
        return [event for event in events if event["event"] == kind]

    assert "Finished, and fair." in read.text
    assert recorded("rami")["head"] in read.text
    assert len(read.all("details")) == len(of("round"))
    assert len(read.all("li")) == len(events) - 1
    assert len(read.all("circle")) == sum(t is not None for e in of("score") for t in e["totals"])
    assert len(read.all("s")) == len(of("buyback")) > 0
    dealt = sum(len(hand or ()) for event in of("round") for hand in event["hands"])
    assert sum("card" in span.get("class", "") for span in read.all("span")) > dealt


def test_the_page_fetches_nothing(tablee, page):
    tablee("report", LOGS / "sequel.tablee", "-o", page, "--lang", "fr")
    read = Page(page)
    assert read.all("html") == [{"lang": "fr"}]
    assert not read.all("script")
    assert not [found for _, found in read.elements if {"src", "href"} & found.keys()]
    assert "url(" not in read.text


def test_names_stay_text_in_the_page_and_the_terminal(tablee, page, tmp_path, monkeypatch):
    names = ('<script>"&lt;{name}</script>', "8♥\u202e\ue000</title><img src=x>")
    monkeypatch.setattr(support, "NAMES", names)
    log = tmp_path / "log"
    log.write_bytes(support.Table(rules={"target": 1}).run().log)
    assert tablee("report", log, "-o", page).code == 0
    read, data = Page(page), tablee("verify", log, "--json")
    assert read.all("script") == read.all("img") == []
    assert f"{names[0]} plays" in read.text
    assert "\u202e" not in read.text + data.out + tablee("verify", log).out
    assert tuple(seat["name"] for seat in data.json["seats"]) == names


@pytest.mark.parametrize(
    ("name", "change", "code", "words"),
    [
        ("cheated", bytes, 1, "Max cheated."),
        ("sequel", flipped, 1, "Damaged"),
        ("sequel", lambda log: log[:12] + b"\xc1" + log[13:], 1, "Damaged"),
        ("sequel", lambda log: log[:2000], 0, "No round of this game"),
    ],
)
def test_the_page_gives_any_verdict(tablee, page, tmp_path, name, change, code, words):
    assert tablee("report", altered(name, tmp_path, change), "-o", page).code == code
    assert words in Page(page).text
    assert "and fair" not in Page(page).text


def test_an_unreadable_log_leaves_the_old_page(tablee, page, tmp_path):
    page.write_bytes(b"old")
    assert tablee("report", altered("sequel", tmp_path, lambda log: b"?"), "-o", page).code == 2
    assert page.read_bytes() == b"old"


@pytest.mark.parametrize("change", [bytes, lambda log: log[:20]])
def test_no_output_overwrites_another_games_log(tablee, tmp_path, change):
    log = altered("huit", tmp_path, change)
    before = log.read_bytes()
    assert tablee("report", LOGS / "sequel.tablee", "-o", log).code == 2
    assert tablee("arena", "--bots", 2, "--games", 1, "--export", log).code == 2
    assert log.read_bytes() == before


def test_the_page_never_overwrites_its_log(tablee, page, tmp_path):
    log = altered("sequel", tmp_path, bytes)
    page.hardlink_to(log)
    for output in (log, page):
        result = tablee("report", log, "-o", output)
        assert result.code == 2
        assert "would be lost" in result.err
    assert log.read_bytes() == (LOGS / "sequel.tablee").read_bytes()
