"""The public API: what it holds, what it imports, its manual and its example."""

import ast
import inspect
import io
import pickle
import re
import subprocess
import sys
from pathlib import Path
from random import Random
from typing import Literal, get_args, get_origin

import pytest
from msgspec.structs import replace

import tablee_node
import tablee_protocol
from examples import tricks
from tablee_protocol import (
    PACK,
    Choose,
    Deal,
    NewRound,
    Open,
    OpenTable,
    Over,
    Scored,
    Shuffle,
    huit,
    rami,
    verify,
    wire,
)

from .support import Table, any_move, log_of, records_of

ROOT = Path(__file__).parents[2]
MODULES = (tablee_protocol, huit, rami, wire)
MANUAL = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")


def signature(function):
    """Without annotations, which each version of Python prints in its own way."""
    found = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in found.parameters.values() if p.name[0] != "_"]
    return str(inspect.Signature(bare))


def described(name, value):
    if get_origin(value) is Literal:
        yield f"{name}: {', '.join(get_args(value))}"
    elif not getattr(value, "__module__", "").startswith("tablee_"):
        yield name
    elif inspect.isfunction(value):
        yield name + signature(value)
    elif inspect.isclass(value):
        tag = getattr(getattr(value, "__struct_config__", None), "tag", None)
        plain_error = issubclass(value, Exception) and "__init__" not in vars(value)
        yield name + ("" if plain_error else signature(value)) + (f" as {tag!r}" if tag else "")
        for key in sorted(vars(value)):
            member = getattr(value, key)
            if key[0] != "_" and (callable(member) or isinstance(member, property)):
                yield f"{name}.{key}" + (signature(member) if callable(member) else "")
    else:
        yield name


def api():
    return [
        line
        for module in (*MODULES, tablee_node)
        for name in sorted(module.__all__)
        for line in described(f"{module.__name__}.{name}", getattr(module, name))
    ]


def test_public_names_and_signatures_stay_as_released():
    assert api() == Path(__file__).with_name("api.txt").read_text(encoding="utf-8").splitlines()


def test_public_attributes_stay_as_released():
    table = Table()
    for value, names in [
        (table.referee, {"charter", "conviction", "game", "id"}),
        (wire.Agreement(wire.Pledge(bytes(32)), []), {"pledge", "referee"}),
        (tablee_protocol.ProposalError("wrong-log"), {"reason"}),
        (table.keys[0], {"public"}),
        (OpenTable(huit.HUIT, 2, Random(0)), {"awaiting"}),
        (tablee_protocol.IllegalMoveError(tablee_protocol.Refusal("no")), {"refusal"}),
        (wire.LogError("torn"), {"reason"}),
    ]:
        assert {name for name in vars(value) if name[0] != "_"} == names


def test_no_other_module_is_public():
    package = Path(tablee_protocol.__file__).parent
    public = {path.stem for path in package.iterdir() if not path.name.startswith("_")}
    assert public == {"huit", "rami", "wire", "py"}


def test_public_classes_and_functions_are_documented():
    values = [getattr(module, name) for module in MODULES for name in module.__all__]
    ours = [v for v in values if getattr(v, "__module__", "").startswith("tablee_protocol")]
    assert [value for value in ours if not value.__doc__] == []
    members = [
        (kind, name)
        for kind in filter(inspect.isclass, ours)
        for name, member in vars(kind).items()
        if name[0] != "_" and (callable(member) or isinstance(member, property | classmethod))
    ]
    assert [member for member in members if not inspect.getdoc(getattr(*member))] == []


def test_every_class_has_a_docstring_and_no_function_imports():
    for path in Path(tablee_protocol.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                assert ast.get_docstring(node), node.name
            elif isinstance(node, ast.FunctionDef):
                imports = [n for n in ast.walk(node) if isinstance(n, ast.Import | ast.ImportFrom)]
                assert not imports, node.name


@pytest.mark.parametrize("game", [huit.HUIT, rami.RAMI], ids=["huit", "rami"])
def test_views_pickle_with_their_game_and_print_no_module(game):
    table = OpenTable(game, 2, Random(0))
    view = table.view(table.awaiting[0])
    assert pickle.loads(pickle.dumps((game, view))) == (game, view)
    assert "tablee_protocol" not in repr(view)


def test_manual_lists_exactly_the_public_names():
    rows = [line for line in MANUAL.split("## The public API")[1].splitlines() if "| " in line]
    listed = set(re.findall(r"`(\w+)`", " ".join(row.split("|")[2] for row in rows)))
    assert listed - {"tablee_protocol"} == {name for m in MODULES for name in m.__all__}


def test_library_imports_no_network_and_no_console():
    program = "import sys; from tablee_protocol import huit, rami, wire; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    packages = {name.split(".")[0] for name in loaded.stdout.decode().split()}
    assert "tablee_protocol" in packages
    assert not packages & {"zeroconf", "prompt_toolkit", "asyncio", "tablee_node", "tablee_cli"}


def test_manuals_examples_run(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec("\n".join(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)), {})
    printed = capsys.readouterr().out
    assert "was caught and drew" in printed
    assert "take-first" in printed


def test_example_game_uses_the_public_api_alone():
    files = Path(inspect.getfile(tricks)).parent.rglob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    used = [node for node in nodes if isinstance(node, ast.Attribute)]
    ours = {node.attr for node in used if ast.unparse(node.value) == "tp"}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert "tablee_protocol." not in ast.unparse(node)
        if isinstance(node, ast.ImportFrom) and node.module == "tablee_protocol":
            ours |= {alias.name for alias in node.names}
    assert {"Game", "Seat", "verify"} <= ours <= set(tablee_protocol.__all__)
    assert all(ast.unparse(node.value) == "self" for node in used if node.attr.startswith("_"))


def test_example_game_is_dealt_secretly_and_verifies():
    rounds = []
    log = io.BytesIO(tricks.play_secretly(["Léa", "Max"]))
    verdict = verify(log, [tricks.TRICKS], on_round=rounds.append)
    assert (verdict.kind, sum(verdict.totals)) == ("finished", 5 * len(rounds))
    assert [event["event"] for event in rounds[0].exported()][:12] == [
        "round",
        *["play"] * 10,
        "score",
    ]
    view = Table(tricks.TRICKS).run_to("move").view(0)
    assert (len(view.hand), len(view.faces)) == (5, 6)


def test_example_games_revoke_is_caught_at_the_opening():
    table = Table(tricks.TRICKS).run(lambda t: 0 < len(t.view().moves) < len(t.view().hand))
    view = table.view()
    revoke = next(move for move in map(tricks.Play, view.hand) if move not in view.moves)
    assert table.send(table.forge_move(view.seat, revoke)).status == "accepted"
    verdict = table.run().verdict()
    assert (verdict.kind, verdict.culprit, verdict.reason) == ("cheated", view.seat, "follow-suit")


@pytest.mark.parametrize("seats", tricks.TRICKS.seats)
def test_example_game_plays_on_the_open_dealer(seats):
    table = OpenTable(tricks.TRICKS, seats, Random(seats), {"target": 20})
    winners = table.finish([any_move] * seats, Random(0))
    assert table.state.totals[winners[0]] == max(table.state.totals) >= 20
    assert all(sum(event.points) == 5 for event in table.history if isinstance(event, Scored))


def asking(*needs):
    """A game that only asks for these, one after the other."""

    class Odd(tablee_protocol.State, frozen=True):
        answered: int = 0

        def after(self, answer, emit):
            return replace(self, need=needs[self.answered + 1], answered=self.answered + 1)

    def start(rules, standings):
        return Odd(need=needs[0], hands=((), ()), totals=(0, 0))

    return tablee_protocol.Game(
        name="odd", revision=1, seats=range(2, 3), moves=(tricks.Play,), start=start
    )


BEGIN, MIX, GIVE = NewRound((0, 1)), Shuffle(PACK[:3]), Deal(give=((1, (0,)),))
MISTAKES = {
    "slot dealt twice": ([BEGIN, MIX, GIVE, Deal(give=((0, (0,)),))], "twice"),
    "slot given and shown": ([BEGIN, MIX, replace(GIVE, show=(0,))], "twice"),
    "slot of an earlier round": ([BEGIN, MIX, Open(), BEGIN, GIVE], "another round"),
    "deal to a seat that is out": ([NewRound((0,)), MIX, GIVE], "seat 1"),
    "shuffle with no key": ([MIX], "outside a round"),
    "shuffle under a key that was published": ([BEGIN, Open(), MIX], "outside a round"),
    "round opened twice": ([BEGIN, Open(), Open()], "outside a round"),
    "next round with no audit": ([BEGIN, MIX, BEGIN], "without Open"),
    "end with no audit": ([BEGIN, MIX, Over((0,))], "without Open"),
    "round of nobody": ([NewRound(())], "no seat"),
    "choice by nobody": ([BEGIN, Choose(())], "no seat"),
}


@pytest.mark.parametrize(("needs", "message"), MISTAKES.values(), ids=MISTAKES)
def test_both_dealers_stop_a_game_that_would_expose_a_card_or_skip_the_audit(needs, message):
    with pytest.raises(RuntimeError, match=message):
        OpenTable(asking(*needs), 2, Random(0))
    with pytest.raises(RuntimeError, match=message):
        Table(asking(*needs)).run()


def test_shuffle_too_large_for_a_log_is_an_error_and_not_a_stall():
    table = Table(asking(BEGIN, Shuffle((PACK * 4)[:200]))).run_to("shuffle")
    with pytest.raises(RuntimeError, match="too large"):
        table.seats[0].owed()


def test_both_dealers_ask_seats_in_order():
    game = asking(BEGIN, Choose((1, 0)))
    assert OpenTable(game, 2, Random(0)).awaiting == (0, 1)
    assert Table(game).run_to("move").referee.awaiting == (0, 1)


def test_helpers_for_hands():
    deal, stock = tablee_protocol.first_deal(tuple(range(10, 18)), (0, 2), 2, show=1)
    assert (deal, stock) == (Deal(((0, (10, 11)), (2, (12, 13))), (14,)), (15, 16, 17))
    assert tablee_protocol.first_deal((0, 1), (0, 1), 1) == (Deal(((0, (0,)), (1, (1,)))), ())
    with pytest.raises(ValueError, match="takes 3 cards, and the deck has 2"):
        tablee_protocol.first_deal((0, 1), (0, 1), 1, show=1)
    hands = tablee_protocol.add_to_hand(((7,), (5, 6)), 1, (2,))
    assert hands == ((7,), (5, 6, 2))
    assert tablee_protocol.remove_from_hand(hands, 1, (2, 5)) == ((7,), (6,))
    assert tablee_protocol.lowest_seats((0, 4, 9, 4), among=(1, 2, 3)) == (1, 3)


def test_log_is_read_with_its_open_step_or_up_to_its_conviction():
    table = Table().run_to("commit")
    table.step()
    referee = wire.read_log(table.log + wire.record(table.entries[-1]), [huit.HUIT])
    assert (referee.head, referee.awaiting) == (table.referee.head, (1,))
    rounds, cheated = [], (ROOT / "tests/samples/logs/cheated.tablee").read_bytes()
    referee = wire.read_log(cheated, [huit.HUIT], on_round=rounds.append)
    assert (referee.conviction.reason, len(rounds)) == ("must-play", 1)


def test_log_that_is_not_sound_gives_no_referee():
    table = Table().run_to("reveal")
    log, records = table.log, records_of(table.log)
    for damaged, message in [
        (b"", "not-a-log"),
        (log[:9], "torn"),
        (log[:-70], "torn"),
        (log[:-1] + bytes([log[-1] ^ 1]), "record 4 of the log is invalid"),
        (log_of(records[:2] + records[3:]), "record 2 of the log is unplaced"),
    ]:
        with pytest.raises(ValueError, match=message):
            wire.read_log(damaged, [huit.HUIT])
    with pytest.raises(tablee_protocol.UnknownGameError):
        wire.read_log(log, [rami.RAMI])
    with pytest.raises(wire.DecodeError):
        wire.read_log(log_of(records[1:]), [huit.HUIT])


def test_nobody_can_change_a_card():
    ace = tablee_protocol.Card("AS")
    with pytest.raises(AttributeError):
        ace.rank = 8
    with pytest.raises(AttributeError):
        del ace.suit
    assert (ace.rank, ace.suit) == (1, "S")
