"""What is left in the terminal when a command's table is left."""

from tablee_node.names import clean, fingerprint
from tablee_node.snapshots import Table

from .._session import Session
from .._text.translator import Translator
from .._ui.page import Only, only
from .._ui.shell import Shell
from .._wording.narration import game_result
from .table.viewpoint import Viewpoint


def parting_words(shell: Shell, table: Table) -> list[str | Only[str]]:
    t = shell.t
    if table.progress.conviction:
        return []
    if (winners := table.progress.winners) is None:
        return [_how_to_resume(shell.session)] if table.local_seats else []
    at, head = Viewpoint.of(shell, table), table.progress.head
    sealed = t("table.head", head=head.hex(), short=fingerprint(head))
    lines: list[str | Only[str]] = [*only("drawn", game_result(at.words, winners), sealed)]
    if missing := table.company.lacking_end:
        lines.append(t("table.lacking_end.later", names=at.names(missing)))
    return lines


def _how_to_resume(session: Session) -> str:
    if session.people.is_default:
        return session.t("table.saved")
    name = session.name if session.name.isalnum() else f'"{session.name}"'
    return session.t("keyboard.saved", name=name)


def why_left_out(t: Translator, table: Table) -> str:
    people = [clean(player.name) for player in table.players if player.runner is None]
    return t("errors.left-out", names=t.join(people))
