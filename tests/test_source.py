"""What the type checker cannot see."""

import ast
import pkgutil
from importlib import import_module
from inspect import isabstract
from pathlib import Path

from msgspec import Struct

from tablee_cli._screens.table.round_screen import RoundScreen
from tablee_cli._ui.screen import Screen

ROOT = Path(__file__).parents[1]
PACKAGES = [ROOT / layer / f"tablee_{layer}" for layer in ("protocol", "node", "cli")]


def kinds_of(base):
    return [kind for child in base.__subclasses__() for kind in (child, *kinds_of(child))]


def import_the_source():
    for package in PACKAGES:
        for module in pkgutil.walk_packages([str(package)], f"{package.name}."):
            if not module.name.endswith("__main__"):
                import_module(module.name)


def test_every_changed_copy_names_fields_that_one_struct_has():
    import_the_source()
    structs = [set(kind.__struct_fields__) for kind in kinds_of(Struct)]
    copies = {
        f"{path.name}:{call.lineno}": {keyword.arg for keyword in call.keywords if keyword.arg}
        for package in PACKAGES
        for path in package.rglob("*.py")
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call) and getattr(call.func, "id", None) == "replace"
    }
    assert copies
    assert [at for at, named in copies.items() if not any(named <= s for s in structs)] == []


def nodes_of_the_source():
    for package in PACKAGES:
        for path in package.rglob("*.py"):
            yield from ((path, node) for node in ast.walk(ast.parse(path.read_bytes())))


def test_every_class_says_what_it_is_under_a_name_of_its_own():
    # The library's public names are those of release 1, and two games may each have a `Draw`.
    classes = [
        (path, node)
        for path, node in nodes_of_the_source()
        if isinstance(node, ast.ClassDef) and not {"huit", "rami"} & set(path.parts)
    ]
    assert [node.name for _, node in classes if not ast.get_docstring(node)] == []
    ours = [node.name for path, node in classes if not path.is_relative_to(PACKAGES[0])]
    assert sorted({name for name in ours if ours.count(name) > 1}) == []


def test_no_screen_asks_which_front_end_it_is_in():
    """It offers its content for a medium, and hands the notation of cards to a `Wording`."""
    screens = [(path, node) for path, node in nodes_of_the_source() if "_screens" in path.parts]
    with_a_page = {path for path, node in screens if getattr(node, "id", None) == "Page"}

    def asks(path, node):
        if isinstance(node, ast.Compare):
            return any(getattr(part, "attr", None) == "notation" for part in ast.walk(node))
        # What runs a visit has the whole shell, and may ask whether anyone is there to answer.
        closed = ("media", "can_ask", "frontend") if path in with_a_page else ("media",)
        return isinstance(node, ast.Attribute) and node.attr in closed

    assert with_a_page
    assert [f"{path.name}:{node.lineno}" for path, node in screens if asks(path, node)] == []


def test_no_screen_is_built_on_one_that_can_be_shown():
    import_the_source()
    screens = kinds_of(Screen)
    assert RoundScreen in screens
    assert [kind for kind in screens if kind.__subclasses__() and not isabstract(kind)] == []


def test_imports_are_inside_functions_only_to_dispatch_or_to_spare_a_slow_library():
    inside = {
        path.relative_to(ROOT).as_posix()
        for path, node in nodes_of_the_source()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        and any(isinstance(inner, ast.Import | ast.ImportFrom) for inner in ast.walk(node))
    }
    dispatching = ("__init__.py", "_commands/_console.py", "_commands/menu.py")
    slow_in_cli = (
        "_frontends/fullscreen/painter.py",
        "_parsing/choices.py",
        "_screens/menu/menu_screen.py",
        "_terminal/output.py",
        "_settings/settings.py",
        "_settings/toml_file.py",
    )
    slow_in_node = (
        "runner.py",
        "interfaces.py",
        "characters/huit/__init__.py",
        "characters/rami/__init__.py",
        "home/_stored_game.py",
        "_storage/disk.py",
        "_core/links/password.py",
    )
    assert inside == {
        *(f"cli/tablee_cli/{name}" for name in dispatching + slow_in_cli),
        *(f"node/tablee_node/{name}" for name in slow_in_node),
    }
