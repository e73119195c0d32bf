"""Public names that are imported when they are first used, so that rules load with no dealing."""

import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module


def loaded_on_use(
    owner: str, names: Mapping[str, Sequence[str]]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The ``__getattr__`` and ``__dir__`` of a module that offers these names, by their module."""
    modules = {name: module for module, its_names in names.items() for name in its_names}

    def get(name: str) -> object:
        if name not in modules:
            raise AttributeError(f"module {owner!r} has no attribute {name!r}")
        value = getattr(import_module(modules[name], __package__), name)
        setattr(sys.modules[owner], name, value)
        return value

    return get, lambda: sorted({*vars(sys.modules[owner]), *modules})
