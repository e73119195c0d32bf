"""Talking to the table."""

from functools import partial

from msgspec.structs import replace

from tablee_node.commands import Say
from tablee_node.snapshots import Lobby, Table

from .._ui.page import Action
from .._ui.screen import command
from .sitting import Sitting


class ChatCommand:
    """The command ``say``, for anyone in a lobby or at a game, seated or not."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._shell = sitting, sitting.shell

    @property
    def _can_talk(self) -> bool:
        return isinstance(self._sitting.stage, Lobby | Table)

    def command(self) -> Action:
        t = self._shell.t
        say = command(t, "say", partial(self._shell.refuse, t("table.say_what")))
        return replace(say, enter=self._say)

    def _say(self, text: str) -> None:
        self._sitting.send(Say(text))

    def with_reminder(self, refusal: str) -> str:
        """The refusal of a line that may have been meant for the other players."""
        return self._shell.t("console.or_chat", refusal=refusal) if self._can_talk else refusal
