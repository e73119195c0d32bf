"""Compiling plain Python with Numba. The simulators know nothing of it, and run without it too."""

from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.extending import intrinsic, overload_method, register_jitable

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    return cast(F, njit(function))


def compiled_inexactly(function: F) -> F:
    """The compiler may reorder its sums, which makes them much faster."""
    return cast(F, njit(function, fastmath=True))


def allow_calls_to(*modules: ModuleType, inexact: tuple[Callable[..., Any], ...] = ()) -> None:
    """Let compiled code call the functions of these modules, so that features exist only once."""
    for module in modules:
        for function in vars(module).values():
            if hasattr(function, "__code__") and function.__module__ == module.__name__:
                register_jitable(fastmath=function in inexact)(function)


def _typed_population(_: object, value: object) -> tuple[Any, Callable[..., Any]]:
    return types.int64(types.int64), lambda _c, builder, _s, args: builder.ctpop(args[0])


def _bit_count(value: int) -> Callable[[int], Any]:
    def population(value: int) -> Any:
        return _population(value)

    return population


# Numba lacks `int.bit_count`, for which processors have an instruction.
_population = intrinsic(_typed_population)
overload_method(types.Integer, "bit_count")(_bit_count)
