"""Whatever changes from one snapshot to the next, in words."""

from collections.abc import Iterator

from tablee_node.names import clean
from tablee_node.snapshots import Lobby, Snapshot, Stage, Table
from tablee_protocol import Charter, Ended, RoundDealt, Scored

from .._text.translator import Translator
from .._ui.page import Text
from .._ui.screen import Navigator
from .._wording.cast import remarks
from .._wording.rules import option_help, option_name, value_name
from ..games._narration import game_result
from .lobby.lobby_screen import is_cut_off
from .table.pause_panel import way_back
from .table.viewpoint import Viewpoint

_MILESTONES = (RoundDealt, Scored, Ended)


def left_out(sequel: Charter) -> list[str]:
    """The names of those whom the sequel goes on without."""
    return [clean(leaver.name) for leaver in sequel.continues.left] if sequel.continues else []


def takeovers(t: Translator, old: Charter, sequel: Charter) -> list[str]:
    """Which character takes whose seat, if there is one for each."""
    known = {player.key for player in old.players}
    new = [clean(player.name) for player in sequel.players if player.key not in known]
    left = left_out(sequel)
    if len(new) != len(left):
        return [t("table.sequel.joins", name=name) for name in new]
    return [t("table.sequel.takes_over", name=n, leaver=g) for n, g in zip(new, left, strict=True)]


class News:
    """The teller of a sitting's history: it compares each snapshot with the one before."""

    def __init__(self, shell: Navigator) -> None:
        self._shell = shell
        self._stage: Stage | None = None
        self._chat = -1

    def of(self, snapshot: Snapshot) -> list[Text]:
        before, stage, self._stage = self._stage, snapshot.stage, snapshot.stage
        news: list[Text] = []
        if isinstance(stage, Table):
            same = before if isinstance(before, Table) and before.id == stage.id else None
            if isinstance(before, Table) and not same:
                news.append(self._sequel(before, stage))
            at = Viewpoint.of(self._shell, stage)
            news += [*self._events(same, at), *self._absences(same, at), *self._offers(same, at)]
        elif isinstance(stage, Lobby) and isinstance(before, Lobby):
            news = [*self._lobby(before, stage)]
        for said in snapshot.chat:
            if said.number > self._chat:
                self._chat = said.number
                news.append(self._speech(said.name, said.text))
        return news

    def _speech(self, name: str, text: str) -> Text:
        """In quotation marks, so that nobody can pass for the table itself."""
        return Text(self._shell.t("table.speech", name=name, text=text), "chat")

    def _lobby(self, before: Lobby, lobby: Lobby) -> Iterator[Text]:
        t = self._shell.t
        left = "unheard" if is_cut_off(lobby, self._shell.session.options) else "left"
        for key, there, absent in (("arrived", lobby, before), (left, before, lobby)):
            for seat in there.seats:
                if not seat.character and seat.key not in (other.key for other in absent.seats):
                    yield Text(t(f"lobby.{key}", name=seat.name))
        game, agreed = lobby.game, before.game.settle(before.rules)
        for key, value in game.settle(lobby.rules).items():
            if value != agreed.get(key) and not lobby.hosting:
                option, shown = option_name(t, game, key), value_name(t, game, key, value)
                about = option_help(t, game, key, value)
                changed = t("lobby.rule_changed", option=option, value=shown, about=about)
                yield Text(changed.strip(), "accent")

    def _sequel(self, before: Table, table: Table) -> Text:
        t, left = self._shell.t, left_out(table.charter)
        kind = "started" if left and before.progress.winners is None else "rematch"
        news = t(f"table.sequel.{kind}", names=t.join(left))
        return Text(" ".join([news, *takeovers(t, before.charter, table.charter)]), "good")

    def _events(self, before: Table | None, at: Viewpoint) -> Iterator[Text]:
        table, words, history = at.table, at.words, at.table.shown.history
        # Only the present round is the context: a long game is not read again at each move.
        first = (before or table).shown.round_start
        start = len(before.shown.history) if before else first
        cuts = [i for i in range(start, len(history)) if isinstance(history[i], _MILESTONES)]
        for cut in (*cuts, None):
            yield from map(Text, at.narrate(first, start, cut))
            if cut is not None:
                yield Text(at.narrate(cut, cut, cut + 1)[0], "strong")
                start = cut + 1
        winners = table.progress.winners
        just_won = winners is not None and not (before and before.progress.winners is not None)
        if just_won and not any(isinstance(history[cut], Ended) for cut in cuts):
            yield Text(game_result(words, winners or ()), "strong")
        if before is None:
            return
        if table.progress.step != before.progress.step:
            effects = at.plugin.extras.effects(words, before.shown.state, table.shown.state)
            yield from map(Text, effects)
        seen = len(before.shown.history)
        if self._shell.session.settings.remarks and len(history) > seen:
            for seat, text in remarks(at.t, at.plugin.extras, table.charter, history, seen):
                yield self._speech(words.names[seat], text)

    def _absences(self, before: Table | None, at: Viewpoint) -> Iterator[Text]:
        t, names, company = at.t, at.words.names, at.table.company
        were_gone = before.company.holding_up if before else ()
        for seat in company.holding_up:
            cause = company.absent[seat].cause
            told = before.company.absent[seat].cause if before and seat in were_gone else None
            if cause in ("gone-on", "other-version", "offline"):
                if cause != told:
                    key = f"table.{cause.replace('-', '_')}"
                    yield Text(t(key, name=names[seat]), "bad")
            elif told is None:
                address = way_back(at)
                how = t("table.come_back_at" if address else "table.come_back", address=address)
                what = "table.quit" if cause == "quit" else "table.went_silent"
                yield Text(t(what, name=names[seat], how=how), "bad")
        for seat in were_gone:
            if seat not in company.absent:
                yield Text(t("table.came_back", name=names[seat]), "good")

    def _offers(self, before: Table | None, at: Viewpoint) -> Iterator[Text]:
        """Who will not be in the next game, who has cheated, and who turns an offer down."""
        t, names, table = at.t, at.words.names, at.table
        if before and table.progress.winners is not None and not self._shell.session.unattended:
            for seat in at.people(table.sequel.leavers):
                if seat not in before.sequel.leavers:
                    key = "lobby.left" if seat in table.company.absent else "table.proposal.refused"
                    yield Text(t(key, name=names[seat]), "accent")
        if table.progress.conviction and not (before and before.progress.conviction):
            yield Text(at.conviction(), "bad")
        earlier, proposal = before and before.sequel.proposal, table.sequel.proposal
        for seat in proposal.refused if proposal else ():
            if not (earlier and seat in earlier.refused):
                yield Text(t("table.proposal.refused", name=names[seat]), "accent")
