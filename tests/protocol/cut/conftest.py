"""As in the tests of seatings, each proof is made and checked only once."""

from tests.protocol.seating.conftest import proofs_checked_once

__all__ = ["proofs_checked_once"]
