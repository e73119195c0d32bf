"""Building blocks for whoever writes a node: encoding, hashes, signatures and the agreement."""

from ._agreement import Agreement, Pledge
from ._hashing import digest
from ._log.charter import FORMAT, MAX_NAME
from ._log.codec import DecodeError, decode, encode
from ._log.file import MAX_LOG, LogError, read_records, record
from ._log.keys import is_signed, is_sound_key
from ._proposals import (
    Proposal,
    can_cut,
    carry_on,
    consents,
    predecessor,
    read_proposal,
    read_seating,
)
from ._recall import recall

__all__ = [
    "FORMAT",
    "MAX_LOG",
    "MAX_NAME",
    "Agreement",
    "DecodeError",
    "LogError",
    "Pledge",
    "Proposal",
    "can_cut",
    "carry_on",
    "consents",
    "decode",
    "digest",
    "encode",
    "is_signed",
    "is_sound_key",
    "predecessor",
    "read_proposal",
    "read_records",
    "read_seating",
    "recall",
    "record",
]
