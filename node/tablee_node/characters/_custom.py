"""Characters that people write themselves, named ``module:name`` or ``file.py:name``."""

import errno
import os
import sys
from contextlib import redirect_stdout
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType

from tablee_protocol import Character
from tablee_protocol.wire import digest

from ..errors import NodeError
from ._guard import blaming, guarded


def as_spec(text: str) -> str | None:
    """The text as ``module:name`` or as ``folder/file.py:name``, if it is either."""
    source, _, name = text.strip().strip('"').rpartition(":")
    source = os.path.expanduser(source.strip('"').replace("\\", "/"))  # noqa: PTH111 - it never raises
    source = source.replace("\\", "/").removeprefix("./")
    # A spec is stored, so it cannot hold the surrogates that stand for undecodable bytes.
    if not name.isidentifier() or any("\ud800" <= char <= "\udfff" for char in source):
        return None
    if source.lower().endswith(".py"):
        return f"{source}:{name}"
    module = _module_name(source)
    return module and f"{module}:{name}"


def _module_name(path: str) -> str | None:
    parts = path.replace("/", ".").split(".")
    return ".".join(parts) if all(part.isidentifier() for part in parts) else None


def _file(source: str) -> Path:
    """Where the source is, if it is the player's own file and not an installed module."""
    named = source if source.lower().endswith(".py") else source.replace(".", "/") + ".py"
    return Path(named).absolute()


def _import(source: str) -> ModuleType:
    """The player's own file wins over a module of the same name, and never replaces it."""
    file, is_module = _file(source), not source.lower().endswith(".py")
    _search_last(Path.cwd())
    if not file.is_file():
        if is_module:
            return import_module(source)
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(file))
    _search_last(file.parent)
    name = source if is_module else _module_name(source[: -len(".py")])
    return import_module(name) if name and _leads_to(name, file) else _import_apart(file)


def _search_last(folder: Path) -> None:
    """Last, so that a stray file in this folder never replaces a module of the program."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    invalidate_caches()


def _leads_to(name: str, file: Path) -> bool:
    """Whether importing that name gives that file. Nothing is run to find out."""
    top, *inner = name.split(".")
    if top == "__main__" or (found := find_spec(top)) is None:
        return False
    if not inner:
        return found.origin == str(file)
    folders = found.submodule_search_locations or ()
    return any(Path(folder, *inner).with_suffix(".py") == file for folder in folders)


def _import_apart(file: Path) -> ModuleType:
    """Import the file under a name of its own, in a package that stands for its folder."""
    package = f"_home_made_{digest('file', os.fsencode(file))[:8].hex()}"
    name = f"{package}._character"
    if name not in sys.modules:
        folder = ModuleSpec(package, None, is_package=True)
        folder.submodule_search_locations = [str(file.parent)]
        sys.modules[package] = module_from_spec(folder)
        loader = SourceFileLoader(name, str(file))
        spec = spec_from_loader(name, loader)
        assert spec is not None
        sys.modules[name] = module_from_spec(spec)
        try:
            loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def check(spec: str) -> None:
    """Raises NodeError if the character cannot be loaded."""
    source = spec.rpartition(":")[0]
    if source.lower().endswith(".py") and not os.path.isfile(source):  # noqa: PTH113 - it never raises
        raise NodeError("no-character-file", source)
    load(spec)


def load(spec: str) -> Character:
    """Import the character, and guard it: whatever goes wrong in it becomes a NodeError."""
    source, _, name = spec.rpartition(":")
    with blaming(spec, None), redirect_stdout(sys.stderr):
        module = _import(source)
        if not hasattr(module, name):
            raise AttributeError(f"{source} has no {name}")
        character = getattr(module, name)
    if not callable(character):
        raise NodeError("character-failed", f"{spec}: {name} is not a function")
    return guarded(character, spec, getattr(module, "__file__", None))
