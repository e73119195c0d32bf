"""Typed values to and from msgpack, with exactly one encoding for each value."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, TypeVar, overload

import msgpack
import msgspec

T = TypeVar("T")

MAX_ITEMS = 256
"""The longest array or map."""


class DecodeError(ValueError):
    """Bytes that are not the one encoding of a value of the expected type."""


def _to_builtin(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if not isinstance(value, str):
        raise TypeError(f"cannot encode {type(value).__name__}")
    return str(value)


def _to_str_subclass(kind: Callable[[str], object], value: object) -> object:
    if not isinstance(value, str):
        raise TypeError("expected a string")
    return kind(value)


def encode(value: object) -> bytes:
    """Encode msgspec structs, tuples, mappings, bytes, strings, integers, booleans and None."""
    plain = msgspec.to_builtins(value, builtin_types=(bytes,), enc_hook=_to_builtin)
    data: bytes = msgpack.packb(plain)
    return data


@lru_cache(maxsize=64)
def _wrapper_struct(kind: Any) -> Any:
    """A struct whose one field has that type.

    It is only for speed: msgspec analyses a struct's types once, but a bare type at every call.
    """
    return msgspec.defstruct("Wrapper", [("value", kind)], array_like=True)


@overload
def decode(data: bytes, kind: type[T]) -> T: ...
@overload
def decode(data: bytes, kind: object) -> Any: ...
def decode(data: bytes, kind: Any) -> Any:
    """Decode untrusted bytes as a value of that hashable type, or union. Raises DecodeError."""
    try:
        plain = msgpack.unpackb(
            data, use_list=False, max_array_len=MAX_ITEMS, max_map_len=MAX_ITEMS, max_ext_len=0
        )
        value = msgspec.convert(
            [plain], _wrapper_struct(kind), builtin_types=(bytes,), dec_hook=_to_str_subclass
        ).value
        # This refuses duplicate keys, padded integers, and fields left out or added.
        is_canonical = encode(value) == data
    except RecursionError:
        raise DecodeError("nested too deeply") from None
    except (ValueError, TypeError, msgpack.UnpackException, msgspec.ValidationError) as error:
        without_wrapper = str(error).replace("`$[0]", "`$")
        raise DecodeError(without_wrapper or "not msgpack") from None
    if not is_canonical:
        raise DecodeError("not in its canonical encoding")
    return value


def starts_with_whole_value(data: bytes) -> bool:
    """False only if the bytes are the start of a msgpack value that they do not finish."""
    unpacker = msgpack.Unpacker()
    unpacker.feed(data)
    try:
        unpacker.skip()
    except msgpack.OutOfData:
        return False
    except (ValueError, msgpack.UnpackException):
        pass
    return True
