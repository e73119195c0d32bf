"""The offer of a sequel or a rematch, for those whom it would seat."""

from functools import partial

from tablee_node.commands import AnswerSequel
from tablee_node.names import clean
from tablee_node.snapshots import Table

from ..._ui.page import Action, Grid, Item, Page, Text
from ..leaving import leave_button
from ..news import left_out, takeovers
from ..node_screen import NodeScreen
from ..sitting import Sitting
from .viewpoint import Viewpoint


class ProposalScreen(NodeScreen[Table]):
    """The sequel on offer: who would play, with which totals, and who has agreed."""

    def __init__(self, sitting: Sitting, table: Table) -> None:
        super().__init__(sitting, table)
        self._draft: object = None
        self._first_line = len(sitting.feed.lines)

    def show(self, stage: Table) -> None:
        self.stage, proposal = stage, stage.sequel.proposal
        assert proposal
        charter = proposal.charter
        if (draft := ([p.key for p in charter.players], charter.continues)) != self._draft:
            self._draft = draft
            self.cursor.settle()
            if stage.seat not in proposal.agreed:
                self.sitting.ring()

    @property
    def calling(self) -> str:
        proposal = self.stage.sequel.proposal
        return self.t("table.expected") if proposal and self.stage.seat in proposal.awaiting else ""

    def describe(self) -> Page:
        table, t, proposal = self.stage, self.t, self.stage.sequel.proposal
        at = Viewpoint.of(self.shell, table)
        assert proposal
        charter, kind = proposal.charter, "rematch" if proposal.rematch else "sequel"
        left = left_out(charter)
        totals = charter.continues.totals if charter.continues else [0] * len(charter.players)
        rows = [
            (clean(p.name), str(total)) for p, total in zip(charter.players, totals, strict=True)
        ]
        players: Item = Grid([t("table.column.player"), t("table.column.total")], rows)
        if proposal.rematch and not any(totals):
            players = Text(t("table.proposal.players", names=t.join([name for name, _ in rows])))
        new = " ".join(takeovers(t, table.charter, charter))
        body: list[Item] = [
            Text(),
            Text(t(f"table.proposal.{kind}", names=t.join(left)), "strong"),
            *([Text(new)] if new else []),
            Text(),
            players,
            Text(),
        ]
        if not proposal.matches:
            body.append(Text(t("table.proposal.mismatch"), "bad"))
        if proposal.agreed:
            body.append(Text(t("table.proposal.agreed", names=at.names(proposal.agreed))))
        if proposal.awaiting:
            body.append(Text(at.waiting_for(proposal.awaiting)))
        answer = partial(self._answer, agree=False)
        if table.seat in proposal.agreed:
            wait = Action(t("table.pause.wait"), self.shell.refresh, "wait")
            buttons = [wait, Action(t("table.proposal.withdraw"), answer, "no")]
        else:
            yes = Action(t("table.proposal.accept"), partial(self._answer, agree=True), "yes")
            no = Action(t("table.proposal.refuse"), answer, "no")
            buttons = [yes, no] if proposal.matches else [no, yes]
        return Page(
            name=f"proposal {table.id.hex()}",
            title=at.title,
            corner=t(f"table.proposal.{kind}_title"),
            body=body,
            feed=[
                line
                for line in self.sitting.feed.lines[self._first_line :]
                if line.tone not in ("", "strong")
            ],
            buttons=[*buttons, leave_button(self.sitting)],
            keys=t("console.keys.sheet"),
        )

    def _answer(self, *, agree: bool) -> None:
        self.sitting.send(AnswerSequel(agree))
