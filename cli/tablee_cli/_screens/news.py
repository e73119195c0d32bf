"""Whatever changes from one snapshot to the next, in words."""

from collections.abc import Iterator

from tablee_node.snapshots import Lobby, Snapshot, Stage, Table
from tablee_protocol import Ended, Reseated, RoundDealt, Scored

from .._ui.page import Speech, Text
from .._wording.cast import remarks
from .._wording.narration import game_result
from .._wording.rules import option_help, option_name, value_name
from ..games._plugin import plugin_of
from .chat import Listener
from .lobby.lobby_screen import is_cut_off
from .seat_news import onlooker_news, seat_news
from .sitting import Sitting
from .table.cut_off import hears_nobody, is_offline
from .table.pause_panel import way_back
from .table.viewpoint import Viewpoint

_MILESTONES = (RoundDealt, Scored, Ended)


def _lobby_of(stage: Stage | None) -> Lobby | None:
    return stage.lobby if isinstance(stage, Table) else stage if isinstance(stage, Lobby) else None


class News:
    """The teller of a sitting's history: it compares each snapshot with the one before."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._shell = sitting, sitting.shell
        self._stage: Stage | None = None
        self._chat = -1
        self._listener = Listener(sitting)

    def of(self, snapshot: Snapshot) -> list[Text]:
        before, stage, self._stage = self._stage, snapshot.stage, snapshot.stage
        news: list[Text] = []
        if isinstance(stage, Table):
            earlier = before if isinstance(before, Table) else None
            same = earlier if earlier and earlier.id == stage.id else None
            at = Viewpoint.of(self._shell, stage)
            if earlier and not same:
                news.append(self._new_log(earlier, at))
            # Seat numbers can be compared only under one seating.
            seated_alike = same if same and same.players == stage.players else None
            news += [*self._events(same, at), *self._absences(seated_alike, at)]
            if stage.progress.conviction and not (same and same.progress.conviction):
                news.append(Text(at.conviction(), "bad"))
            news += seat_news(self._sitting, earlier, at)
        was, lobby = _lobby_of(before), _lobby_of(stage)
        is_leaving = isinstance(stage, Table) and stage.wish == "go"
        if was and lobby and not is_leaving:
            news += self._lobby(was, lobby)
        self._listener.follow(stage)
        for said in snapshot.chat:
            if said.number > self._chat:
                self._chat = said.number
                news.append(self._speech(said.name, self._listener.words_of(said.text)))
        return news

    def _speech(self, name: str, text: str) -> Text:
        """In quotation marks, so that nobody can pass for the table itself."""
        return Text(self._shell.t("table.speech", name=name, text=text), "chat", Speech(name, text))

    def _lobby(self, before: Lobby, lobby: Lobby) -> Iterator[Text]:
        t = self._shell.t
        left = "unheard" if is_cut_off(lobby, self._shell.session.options) else "left"
        seated = [seat.key for seat in (*lobby.seats, *before.seats)]
        for key, there, absent in (("arrived", lobby, before), (left, before, lobby)):
            for seat in there.seats:
                if not seat.character and seat.key not in (other.key for other in absent.seats):
                    yield Text(t(f"lobby.{key}", name=seat.name))
        were = {seat.key: seat.name for seat in before.seats if not seat.character}
        for seat in lobby.seats:
            if were.get(seat.key, seat.name) != seat.name:
                yield Text(t("lobby.renamed", before=were[seat.key], name=seat.name))
        yield from onlooker_news(t, before.onlookers, lobby.onlookers, seated)
        host = lobby.seats[lobby.host]
        if host.key != before.seats[before.host].key:
            yield Text(t("lobby.you_host" if lobby.hosting else "lobby.new_host", name=host.name))
        if lobby.game.name != before.game.name:
            title = plugin_of(lobby.game).title(t)
            yield Text(t("lobby.game_changed", game=title), "accent")
            return
        game, agreed = lobby.game, before.game.settle(before.rules)
        for key, value in game.settle(lobby.rules).items():
            if value != agreed.get(key) and not lobby.hosting:
                option, shown = option_name(t, game, key), value_name(t, game, key, value)
                about = option_help(t, game, key, value)
                changed = t("lobby.rule_changed", option=option, value=shown, about=about)
                yield Text(changed.strip(), "accent")

    def _new_log(self, before: Table, at: Viewpoint) -> Text:
        """The next game, or the same one with its totals carried over."""
        t, table = at.t, at.table
        kind = "rematch" if table.game.name == before.game.name else "other"
        kind = "carried" if table.charter.continues else kind
        names = t.join(at.words.names)
        return Text(t(f"table.begins.{kind}", game=at.plugin.title(t), names=names), "good")

    def _events(self, before: Table | None, at: Viewpoint) -> Iterator[Text]:
        table, words, history = at.table, at.words, at.table.shown.history
        # Only the present round is the context: a long game is not read again at each move.
        first = (before or table).shown.round_start
        start = len(before.shown.history) if before else first
        cuts = [i for i in range(start, len(history)) if isinstance(history[i], _MILESTONES)]
        takeovers = [
            at.narrate(i, i, i + 1)[0]
            for i, event in enumerate(history[start:], start)
            if isinstance(event, Reseated) and (event.cut or event.redealt)
        ]
        for cut in (*cuts, None):
            for told in at.narrate(first, start, cut):
                yield Text(told, "accent" if told in takeovers else "")
            if cut is not None:
                yield Text(at.narrate(cut, cut, cut + 1)[0], "strong")
                start = cut + 1
        winners = table.progress.winners
        just_won = winners is not None and not (before and before.progress.winners is not None)
        if just_won and not any(isinstance(history[cut], Ended) for cut in cuts):
            yield Text(game_result(words, winners or ()), "strong")
        if before is None:
            return
        if table.progress.step != before.progress.step and table.players == before.players:
            effects = at.plugin.extras.effects(words, before.shown.state, table.shown.state)
            yield from map(Text, effects)
        seen = len(before.shown.history)
        if self._shell.session.settings.remarks and len(history) > seen:
            for seat, text in remarks(at.t, at.plugin.extras, table.charter, history, seen):
                yield self._speech(words.names[seat], text)

    def _absences(self, before: Table | None, at: Viewpoint) -> Iterator[Text]:
        t, names, company = at.t, at.words.names, at.table.company
        were_gone = before.company.holding_up if before else ()
        is_alone = hears_nobody(at.table) and len(at.people(company.holding_up)) > 1
        for seat in company.holding_up:
            cause = company.absent[seat].cause
            told = before.company.absent[seat].cause if before and seat in were_gone else None
            if cause in ("gone-on", "other-version", "offline"):
                if cause != told:
                    key = f"table.{cause.replace('-', '_')}"
                    yield Text(t(key, name=names[seat]), "bad")
            elif told is None and not is_alone:
                address = way_back(at)
                how = t("table.come_back_at" if address else "table.come_back", address=address)
                what = "table.quit" if cause == "quit" else "table.went_silent"
                yield Text(t(what, name=names[seat], how=how), "bad")
        if is_alone and not (is_offline(at.table) or (before and hears_nobody(before))):
            yield Text(t("table.cut_off"), "bad")
        for seat in were_gone:
            if seat not in company.absent:
                yield Text(t("table.came_back", name=names[seat]), "good")
