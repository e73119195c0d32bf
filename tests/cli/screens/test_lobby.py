"""The lobby, between real nodes on loopback."""

import shutil

import pytest

from tablee_node.errors import NodeError
from tablee_node.home import Household
from tablee_node.intents import Watch
from tablee_node.names import fingerprint

from ..driver.players import hosting, joining, table
from ..driver.terminal import ENTER, ESCAPE, UP, console, in_a_loop, session_in


@in_a_loop
async def test_the_host_sets_the_table_and_starts_once_the_guest_agrees(tmp_path):
    async with hosting(tmp_path) as lea, joining(tmp_path, lea, language="fr") as max_:
        await lea.until("Max sits down.")
        assert f"tablee join {lea.address}" in lea.text
        for term in (lea, max_):
            await term.until(lambda: len(getattr(term.stage, "seats", ())) == 2)  # noqa: B023
            assert fingerprint(lea.stage.seats[1].key) not in term.text
            await term.type("details")
            assert fingerprint(lea.stage.seats[1].key) in term.text
            await term.press(ESCAPE)
        await lea.type("add odile")
        await max_.until("Odile (ordi)")
        await lea.type("target 60")
        await max_.until("Variante changée. Limite : 60.")
        await max_.press(UP, UP)
        assert "jouable" in max_.lines[-4]
        await max_.type("dis une minute !")
        await lea.until("Max: “une minute !”")
        await lea.type("start")
        assert "Waiting for Max." in lea.text
        await max_.click("[D'accord]")
        await lea.until("Everyone is ready")
        await lea.click("[Start]")
        await max_.until("Talon")
        assert table(max_).charter.rules["target"] == 60
        assert [p.name for p in table(max_).charter.players] == ["Léa", "Max", "Odile"]


@in_a_loop
async def test_a_password_is_asked_for_hidden_and_asked_again(tmp_path):
    async with hosting(tmp_path, password="sésame") as lea, joining(tmp_path, lea) as max_:
        await max_.until("This table is private.")
        await max_.press("orge")
        assert "Password > ****" in max_.text
        await max_.press(ENTER)
        await max_.until("not the table's password")
        await max_.type("sésame")
        await max_.until("Max (you)")
        assert "sésame" not in max_.written


@in_a_loop
async def test_the_host_turns_a_guest_away_after_a_question(tmp_path):
    async def come_and_be_removed(lea):
        async with joining(tmp_path, lea) as max_:
            await lea.until("Max sits down.")
            await lea.type("remove max")
            assert "cannot come back" in lea.prose
            await lea.click("[Turn away]")
            await lea.until(max_.task.done)

    async with hosting(tmp_path) as lea:
        with pytest.raises(NodeError):
            await come_and_be_removed(lea)
        await lea.until("Max leaves the table.")


@in_a_loop
async def test_a_spectator_sees_no_hand_and_is_seen_and_heard(tmp_path):
    async with (
        hosting(tmp_path, characters=("gaston",)) as lea,
        console(session_in(tmp_path / "zoe"), Watch(lea.address, name="Zoé")) as zoe,
    ):
        await zoe.until("The game has not started yet.")
        await lea.type("start")
        await zoe.until("Léa to play")
        assert "watching" in zoe.lines[0]
        assert zoe.hand() == {}
        await zoe.type("say hello")
        await lea.until("Zoé: “hello”")
        assert "1 watching" in lea.lines[0]
        assert zoe.buttons == []


@in_a_loop
async def test_a_guest_is_told_when_the_host_closes_the_lobby(tmp_path):
    async def be_sent_away(lea):
        async with joining(tmp_path, lea) as max_:
            await lea.until("Max sits down.")
            await max_.until("Max (you)")
            await lea.press(ESCAPE)
            assert "the table closes for your guests" in lea.text
            await lea.type("yes")
            await max_.task

    async with hosting(tmp_path) as lea:
        with pytest.raises(NodeError, match="table-closed"):
            await be_sent_away(lea)


@in_a_loop
async def test_a_full_lobby_fits_and_enter_never_lands_on_a_player(tmp_path):
    cast = ("gaston", "odile", "firmin", "zephyr", "barnabe", "mirabelle")
    async with hosting(tmp_path, characters=cast) as lea:
        assert "PgDn" not in lea.text
        await lea.type("password orge")
        await lea.until("[Password: required]")
        await lea.click("+ Add a character")
        await lea.press(ENTER, ENTER)
        await lea.until(lambda: len(lea.stage.seats) == 8)
        await lea.drawn()
        assert "▸[Start]" in lea.text
        assert "PgDn" not in lea.text


@in_a_loop
async def test_a_guest_whose_home_is_a_copy_is_offered_a_key_of_their_own(tmp_path):
    async with hosting(tmp_path) as lea, joining(tmp_path, lea):
        await lea.until("Max sits down.")
        shutil.copytree(tmp_path / "Max", tmp_path / "Zoé", ignore=shutil.ignore_patterns("*.lock"))
        async with joining(tmp_path, lea, "Zoé") as zoe:
            await zoe.until("has the same key as you")
            await zoe.click("[Take a key of my own]")
            await lea.until("Zoé sits down.")
            assert [seat.name for seat in lea.stage.seats] == ["Léa", "Max", "Zoé"]


@in_a_loop
async def test_a_guest_changes_their_name_in_the_lobby_and_at_home(tmp_path):
    async with hosting(tmp_path) as lea, joining(tmp_path, lea) as max_:
        await max_.until("Max (you)")
        key = max_.stage.seats[1].key
        await max_.click("[My name]")
        await max_.type("Maxime")
        await lea.until("Max is now called Maxime.")
        assert lea.stage.seats[1].key == key
    assert [(p.name, p.key) for p in Household(tmp_path / "Max").people()] == [("Maxime", key)]
