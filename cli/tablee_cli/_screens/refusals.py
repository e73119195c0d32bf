"""What a player is asked when a table turns them down, and there is a way round."""

from functools import partial

from msgspec.structs import replace

from tablee_node.errors import NodeError
from tablee_node.intents import Intent, Join, Watch

from .._errors import explain
from .._ui.dialogs import LineQuestion, Question
from .._ui.page import Action, Text
from .._ui.shell import Shell


async def way_round(shell: Shell, intent: Intent, error: NodeError) -> Intent | None:
    """What to try instead, or None if the player gives up. Raises the error if there is no way."""
    t = shell.t
    match error.reason, intent:
        case "same-identity", Join() as join if shell.can_ask:
            new_key = replace(join, new_key=True)
            return await _choose(shell, "lobby.copy", ("yes", t("lobby.copy.accept"), new_key))
        case "table-full", Join() as join if shell.can_ask:
            return await _choose(
                shell,
                "lobby.wait",
                ("wait", t("lobby.wait.accept"), replace(join, wait=True, only_watches=False)),
                ("watch", t("seats.own.watch"), replace(join, wait=True, only_watches=True)),
            )
        case "password-needed" | "wrong-password", Join() | Watch() as visit if shell.can_ask:
            password = await _ask_password(shell, error)
            return replace(visit, password=password) if password.strip() else None
    raise error


async def _choose(shell: Shell, topic: str, *ways: tuple[str, str, Join]) -> Join | None:
    """Each way has the word that picks it, its label, and what it leads to."""
    t, chosen = shell.t, list[Join]()
    answers = [Action(label, partial(chosen.append, way), word) for word, label, way in ways]
    answers.append(Action(t("console.cancel"), None, "no"))
    await shell.visit(Question(shell, t(f"{topic}.title"), [Text(t(f"{topic}.why"))], answers))
    return chosen[0] if chosen else None


async def _ask_password(shell: Shell, error: NodeError) -> str:
    t, typed = shell.t, list[str]()
    why = explain(t, error) if error.reason == "wrong-password" else t("lobby.password.needed")
    await shell.visit(LineQuestion(shell, t("lobby.password.name"), why, typed.append, secret=True))
    return typed[0] if typed else ""
