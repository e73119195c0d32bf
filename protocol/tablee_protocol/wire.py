"""Building blocks for whoever writes a node: encoding, hashes, signatures and the agreement."""

from typing import TYPE_CHECKING

from ._hashing import digest
from ._log.charter import FORMAT, MAX_NAME
from ._log.codec import DecodeError, decode, encode
from ._log.file import MAX_LOG, LogError, read_records, record
from ._log.keys import is_signed, is_sound_key
from ._log.pledge import Pledge
from ._on_use import loaded_on_use

if TYPE_CHECKING:
    from ._agreement import Agreement
    from ._proposals import (
        Proposal,
        carry_on,
        predecessor_at,
        read_proposal,
        read_seating,
        true_consents,
        would_cut,
    )
    from ._reading import read_log
    from ._recall import recall
else:
    __getattr__, __dir__ = loaded_on_use(
        __name__,
        {
            "._agreement": ["Agreement"],
            "._proposals": [
                "Proposal",
                "carry_on",
                "predecessor_at",
                "read_proposal",
                "read_seating",
                "true_consents",
                "would_cut",
            ],
            "._reading": ["read_log"],
            "._recall": ["recall"],
        },
    )

__all__ = [
    "FORMAT",
    "MAX_LOG",
    "MAX_NAME",
    "Agreement",
    "DecodeError",
    "LogError",
    "Pledge",
    "Proposal",
    "carry_on",
    "decode",
    "digest",
    "encode",
    "is_signed",
    "is_sound_key",
    "predecessor_at",
    "read_log",
    "read_proposal",
    "read_records",
    "read_seating",
    "recall",
    "record",
    "true_consents",
    "would_cut",
]
