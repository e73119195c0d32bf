"""The history of a sitting: whatever changes from one snapshot to the next, in words."""

from collections.abc import Iterator

from tablee_node.names import clean
from tablee_node.snapshots import Lobby, Snapshot, Stage, Table
from tablee_protocol import Charter, Ended, RoundDealt, Scored

from .._cast import remarks
from .._games import PRESENTERS, Voice, narrate, round_start
from .._i18n import Translator
from .._rules_text import option_help, option_name, value_name
from .._verdict_text import cheat_reason, seat_names
from .page import Text
from .shell import Shell

_MILESTONES = (RoundDealt, Scored, Ended)


def voice_at(shell: Shell, table: Table) -> Voice:
    names = seat_names(table.charter)
    seat = None if shell.session.options.auto else table.seat
    return Voice(shell.t, names, seat, table.faces, shell.front.notation())


def is_over(table: Table) -> bool:
    """Won, or stopped by a cheat."""
    return table.winners is not None or table.conviction is not None


def holding_up(table: Table) -> list[int]:
    """The people whose silence stops the game."""
    if is_over(table):
        return []
    runners = (table.charter.players[seat].runner for seat in table.silent)
    seats = zip(table.silent, runners, strict=True)
    return sorted({s if r is None else r for s, r in seats if table.state.standing(s) is not None})


def way_back(table: Table) -> str:
    """The address at which a player whom the table waits for can reach this one."""
    awaited = any(seat not in table.gone_on for seat in holding_up(table))
    return str(table.way_back) if awaited and table.way_back and table.seat is not None else ""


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


def conviction_text(t: Translator, table: Table) -> str:
    assert table.conviction
    name = seat_names(table.charter)[table.conviction.seat]
    return t("table.cheated", name=name, reason=cheat_reason(t, table.conviction.reason))


class Chronicle:
    def __init__(self, shell: Shell) -> None:
        self.lines: list[Text] = []
        self._shell = shell
        self._stage: Stage | None = None
        self._chat = -1

    def add(self, line: Text) -> None:
        self.lines.append(line)
        self._shell.front.print(line)

    def follow(self, snapshot: Snapshot) -> None:
        before, stage, self._stage = self._stage, snapshot.stage, snapshot.stage
        news: list[Text] = []
        if isinstance(stage, Table):
            same = before if isinstance(before, Table) and before.id == stage.id else None
            if isinstance(before, Table) and not same:
                news.append(self._sequel(before, stage))
            news += [*self._events(same, stage), *self._company(same, stage)]
        elif isinstance(stage, Lobby) and isinstance(before, Lobby):
            news = [*self._lobby(before, stage)]
        for said in snapshot.chat:
            if said.number > self._chat:
                self._chat = said.number
                news.append(self._speech(said.name, said.text))
        for line in news:
            self.add(line)

    def _speech(self, name: str, text: str) -> Text:
        """In quotation marks, so that nobody can pass for the table itself."""
        return Text(self._shell.t("table.speech", name=name, text=text), "chat")

    def _lobby(self, before: Lobby, lobby: Lobby) -> Iterator[Text]:
        t = self._shell.t
        for key, there, absent in (("arrived", lobby, before), ("left", before, lobby)):
            for seat in there.seats:
                if not seat.character and seat.key not in (other.key for other in absent.seats):
                    yield Text(t(f"lobby.{key}", name=seat.name))
        game, agreed = lobby.game, before.game.settle(before.rules)
        for key, value in game.settle(lobby.rules).items():
            if value != agreed.get(key) and not lobby.hosting:
                option, shown = option_name(t, game, key), value_name(t, game, key, value)
                about = option_help(t, game, key, value)
                yield Text(
                    t("lobby.rule_changed", option=option, value=shown, about=about), "accent"
                )

    def _sequel(self, before: Table, table: Table) -> Text:
        t, left = self._shell.t, left_out(table.charter)
        kind = "started" if left and before.winners is None else "rematch"
        news = t(f"table.sequel.{kind}", names=t.join(left))
        return Text(" ".join([news, *takeovers(t, before.charter, table.charter)]), "good")

    def _events(self, before: Table | None, table: Table) -> Iterator[Text]:
        game, voice, history = table.game.name, voice_at(self._shell, table), table.history
        start = len(before.history) if before else round_start(history)
        # Only the present round is the context: a long game is not read again at each move.
        first = round_start(history[: start + 1])
        cuts = [i for i in range(start, len(history)) if isinstance(history[i], _MILESTONES)]
        for cut in (*cuts, None):
            yield from map(Text, narrate(game, voice, history[first:cut], start - first))
            if cut is not None:
                yield Text(narrate(game, voice, history[cut : cut + 1])[0], "strong")
                start = cut + 1
        if before is None:
            return
        if table.step != before.step:
            yield from map(Text, PRESENTERS[game].effects(voice, before.state, table.state))
        if self._shell.session.settings.remarks and len(history) > len(before.history):
            for seat, text in remarks(voice.t, table.charter, history, len(before.history)):
                yield self._speech(voice.names[seat], text)

    def _company(self, before: Table | None, table: Table) -> Iterator[Text]:
        t, names = self._shell.t, voice_at(self._shell, table).names
        gone, were_gone = holding_up(table), holding_up(before) if before else []
        for seat in gone:
            if seat in table.gone_on:
                if not (before and seat in before.gone_on):
                    yield Text(t("table.gone_on", name=names[seat]), "bad")
            elif seat in table.other_version:
                if not (before and seat in before.other_version and seat in were_gone):
                    yield Text(t("table.other_version", name=names[seat]), "bad")
            elif seat not in were_gone:
                address = way_back(table)
                how = t("table.come_back_at" if address else "table.come_back", address=address)
                what = "table.quit" if seat in table.quitters else "table.went_silent"
                yield Text(t(what, name=names[seat], how=how), "bad")
        for seat in were_gone:
            if seat not in table.silent:
                yield Text(t("table.came_back", name=names[seat]), "good")
        if before and table.winners is not None and not self._shell.session.options.auto:
            for seat in table.leavers:  # After the game: whoever has gone, or wants no rematch.
                if seat not in before.leavers and table.charter.players[seat].runner is None:
                    key = "lobby.left" if seat in table.silent else "table.proposal.refused"
                    yield Text(t(key, name=names[seat]), "accent")
        if table.conviction and not (before and before.conviction):
            yield Text(conviction_text(t, table), "bad")
        refused = before.proposal.refused if before and before.proposal else ()
        for seat in table.proposal.refused if table.proposal else ():
            if seat not in refused:
                yield Text(t("table.proposal.refused", name=names[seat]), "accent")
