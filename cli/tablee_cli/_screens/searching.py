"""On the way to a table."""

import time

from msgspec.structs import replace

from tablee_node.commands import Pick
from tablee_node.intents import Address
from tablee_node.interfaces import LocalNetwork
from tablee_node.names import clean
from tablee_node.snapshots import Searching, Stage

from .._inputs import did_you_mean
from .._lists import no_tables_advice
from .page import Action, Heading, Item, Page, Text
from .rows import table_rows
from .scene import clock
from .seated import Seated

_PATIENCE = 5  # Seconds without a table before advice is worth reading.


class OnTheWay(Seated):
    """It also stands in for the moment before the node's first snapshot."""

    searching: Searching | None = None

    @property
    def busy(self) -> bool:
        return self.searching is None

    def show(self, stage: Stage) -> None:
        assert isinstance(stage, Searching)
        if not self.searching or stage.since != self.searching.since:
            self.shell.refresh_in(_PATIENCE + 0.1)
        self.searching = stage

    def back(self) -> None:
        self.shell.leave()

    def _why_no_answer(self, found: Searching) -> str:
        elsewhere = isinstance(found.target, Address) and not found.target.is_local
        offline = elsewhere and LocalNetwork().is_offline()
        return self.t("lists.offline" if offline else "lobby.search.no_answer")

    def page(self) -> Page:
        t, found = self.t, self.searching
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
        page = Page("searching", t("lobby.search.title"), body=body, buttons=[cancel])
        if self.shell.front.full_screen:
            return replace(page, corner=clock(found.since), ticks=True)
        return page
