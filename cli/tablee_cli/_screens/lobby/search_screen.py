"""On the way to a table."""

import sys
import time

from tablee_node.commands import Pick
from tablee_node.intents import Address
from tablee_node.interfaces import LocalNetwork
from tablee_node.names import clean
from tablee_node.snapshots import Searching

from ..._parsing.choices import did_you_mean
from ..._terminal.output import is_terminal
from ..._ui.page import Action, Heading, Item, Page, Text
from ..._wording.lists import no_tables_advice
from ..list_rows import table_rows
from ..node_screen import NodeScreen

_PATIENCE = 5  # Seconds without a table before advice is worth reading.


class SearchScreen(NodeScreen[Searching | None]):
    """The way to a table. With no stage, it is the moment before the node's first snapshot."""

    _since: float | None = None
    _percent_read: int | None = None

    @property
    def busy(self) -> bool:
        return self.stage is None

    def show(self, stage: Searching | None) -> None:
        if stage and stage.since != self._since:
            self._since = stage.since
            self.shell.refresh_in(_PATIENCE + 0.1)
        self.stage, self._percent_read = stage, None

    def show_reading(self, share: float) -> None:
        """In tens, since plain mode prints each change. A pipe is told nothing."""
        if is_terminal(sys.stdout):
            self._percent_read = 10 * int(10 * share)
            self.shell.refresh()

    def back(self) -> None:
        self.shell.leave()

    def _why_no_answer(self, found: Searching) -> str:
        elsewhere = isinstance(found.target, Address) and not found.target.is_local
        offline = elsewhere and LocalNetwork().is_offline()
        return self.t("lists.offline" if offline else "lobby.search.no_answer")

    def describe(self) -> Page:
        t, found = self.t, self.stage
        if self._percent_read is not None:
            done = Text(t("lobby.search.reading", percent=self._percent_read))
            return Page("reading", t("lobby.search.starting"), body=[Text(), done])
        if found is None:
            return Page("", t("lobby.search.starting"))
        target = clean(str(found.target or ""))
        key = f"lobby.search.{found.status}"
        if not target and found.status in ("looking", "dialling"):
            key += "_any"
        body: list[Item] = [Text(), Text(t(key, target=target), "strong"), Text()]
        tables = found.choices or (found.tables if found.status == "looking" else ())
        if tables:
            rows = table_rows(t, tables, lambda table: self.sitting.send(Pick(table)))
            body += [Heading(t("menu.tables")), *rows, Text()]
        if target and found.status == "looking":
            body.append(Text(did_you_mean(t, target, [table.name for table in tables])))
        if time.monotonic() - found.since > _PATIENCE:
            if found.status == "dialling":
                body.append(Text(self._why_no_answer(found)))
            elif found.status == "looking" and not tables:
                body.append(Text(no_tables_advice(t)))
        cancel = Action(t("console.cancel"), self.back, "back")
        title = t("lobby.search.title")
        return Page("searching", title, body=body, buttons=[cancel], since=found.since)
