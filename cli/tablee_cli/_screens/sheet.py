"""Between rounds and after the last: the score sheet."""

import asyncio
from functools import partial
from io import BytesIO

from msgspec.structs import replace

from tablee_node.commands import NextRound, Play, ProposeSequel
from tablee_node.games import GAMES
from tablee_node.names import fingerprint
from tablee_node.snapshots import Stage, Table
from tablee_protocol import Ended, Move, Round, Scored, verify

from .._games import narrate, outcome
from .chronicle import conviction_text, holding_up, is_over
from .dialogs import Question
from .page import Action, Item, Page, Text
from .replay import Replay
from .scores import last_score, score_grid
from .seated import AtTable, Sitting


class Sheet(AtTable):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting)
        self._asked: object = None
        self._answered = False
        self._first_line = len(sitting.chronicle.lines)

    def show(self, stage: Stage) -> None:
        assert isinstance(stage, Table)
        self.table = stage
        asked = (bool(self._moves), stage.asks_next, stage.winners, stage.conviction)
        if asked != self._asked:
            self._asked, self._answered, self.focus = asked, False, ""
            self.settle()

    @property
    def _moves(self) -> tuple[Move, ...]:
        return self.table.view.moves if self.table.view and not is_over(self.table) else ()

    @property
    def busy(self) -> bool:
        asked = (self._moves or self.table.asks_next) and not self._answered
        return self.sitting.solo and not (asked or is_over(self.table) or self.onlooker_buttons())

    @property
    def calling(self) -> str:
        table = self.table
        last = table.asks_next and table.awaiting == (table.seat,) and not self.sitting.solo
        return self.t("table.expected") if self._moves or last else ""

    def page(self) -> Page:
        table, t = self.table, self.t
        corner = t("table.round_over", n=table.rounds)
        if is_over(self.table):
            corner = t("table.stopped" if table.conviction else "table.game_over")
        lines, first = self.sitting.chronicle.lines, self._first_line
        last_words = [line for line in lines[max(0, first - 3) : first] if line.tone != "accent"]
        news = [*last_words, *lines[first:]]
        body = [*self._scores(), *self._closing()]
        return Page(
            name=f"sheet {table.id.hex()} {table.rounds}",
            title=self.title,
            corner=corner,
            body=body,
            feed=[line for line in news if line.tone not in ("", "strong") and line not in body],
            buttons=self._buttons(),
            keys=t(self.buttons_keys),
        )

    def _scores(self) -> list[Item]:
        table, t, voice, game = self.table, self.t, self.voice, self.table.game.name
        if (index := last_score(table.history)) is None:
            return []
        scored, target = table.history[index], table.charter.rules.get("target")
        assert isinstance(scored, Scored)
        grid = score_grid(game, voice, scored, table.state, int(target) if target else None)
        verified = Text(t("table.verified"), "good")
        if not self.shell.front.full_screen:  # The history has just told the rest.
            return [grid, verified]
        headline = outcome(voice, scored if table.winners is None else Ended(table.winners))
        if table.winners is None and () not in scored.hands:
            headline = self.presenter.stopped(voice, table.state)
        after = [e for e in table.history[index + 1 :] if not isinstance(e, Ended)]
        note = Text(t(f"{game}.goal", target=target), "dim")
        if after and not table.conviction:
            note = Text(" ".join(narrate(game, voice, after)))
        notes = [note] if is_over(self.table) else [Text(t(f"{game}.legend"), "dim"), note]
        title = Text(f"★ {headline}", "accent") if table.winners else Text(headline, "strong")
        return [Text(), title, Text(), grid, Text(), *([] if table.conviction else notes), verified]

    def _closing(self) -> list[Item]:
        table, t = self.table, self.t
        head = Text(t("table.head", head=table.head.hex(), short=fingerprint(table.head)), "dim")
        if table.conviction:
            found = [Text(conviction_text(t, table), "bad")] * self.shell.front.full_screen
            return [*found, Text(t("table.evidence")), head]
        if table.winners is not None:
            if missing := [seat for seat in table.lacking_end if seat in table.silent]:
                return [Text(t("table.lacking_end.stay", names=self.names(missing)), "bad"), head]
            return [head]
        if table.view and self._moves:
            return [Text(self.presenter.question(self.voice, table.view), "accent")]
        if gone := holding_up(table):
            silence = t("table.pause.sheet", names=self.names(gone))
            return [Text(f"{silence} {self.own_address()}".strip(), "bad")]
        if not self.shell.front.full_screen and (self.sitting.solo or not self.shell.front.can_ask):
            return []
        people = self.people(table.awaiting)
        if table.step_kind not in ("commit", "move"):
            # The deck is prepared behind the sheet: that is news only to one who has left it.
            return [Text("" if table.asks_next else t("table.shuffling"), "dim")]
        return [Text("" if self.sitting.solo or not people else self.waiting_for(people))]

    def _buttons(self) -> list[Action]:
        table = self.table
        if self._moves:
            return [self._guarded(move) for move in self._moves]
        if paused := self.pause_buttons():
            return paused
        first = self.sequel_buttons() if table.conviction else []
        if table.asks_next:
            first = [self.command("next", self._next)]
        elif table.winners is not None and table.can_propose:
            first = [self._rematch()]
        others = [self.command("scores", self.show_scores)]
        if table.rounds and not table.conviction:
            others.append(self.command("review", lambda: self.shell.spawn(self._review())))
        onlooker = [] if is_over(self.table) else self.onlooker_buttons()
        return [*first, *onlooker[:-1], *others, self.leave_button()]

    def _rematch(self) -> Action:
        """With whoever is left, and a character if they are too few."""
        table = self.table
        proposal = ProposeSequel(self.stand_in() if table.needs_stand_in else None)
        kind = "stand_in" if table.needs_stand_in else "without" if table.leavers else "about"
        names = self.names(table.leavers) if table.leavers else ""
        about = self.t(f"table.rematch_{kind}", names=names)
        return replace(self.command("rematch", partial(self.sitting.send, proposal)), about=about)

    def _next(self) -> None:
        self._answered = True
        self.sitting.send(NextRound())

    def _offer(self, move: Move) -> Action:
        presenter, view, voice = self.presenter, self.table.view, self.voice
        assert view
        return Action(
            presenter.label(voice, view, move),
            partial(self._play, move),
            about=self.t("console.enter", what=presenter.describe(voice, view, move)),
            typed=presenter.spelling(voice, view, move),
        )

    def _guarded(self, move: Move) -> Action:
        """The button of a move that cannot be undone asks first. Its word is typed on purpose."""
        action, warning = self._offer(move), self.presenter.warning(self.voice, move)
        if not (warning and self.shell.front.can_ask):
            return action
        answers = [Action(self.t("console.cancel"), None, "no"), replace(action, word="yes")]
        # As rows, so that a double click does not find the answer under the button.
        question = Question(
            self.shell, action.label, [Text(warning), Text()], answers, as_rows=True
        )
        return replace(action, run=partial(self.shell.push, question))

    def _play(self, move: Move) -> None:
        self._answered = True
        self.sitting.send(Play(move, self.table.step))

    def interpret(self, text: str) -> Action | str | None:
        if (view := self.table.view) and view.moves:
            reading = self.presenter.read(self.t, view, text)
            if reading and len(reading.moves) == 1:
                return self._offer(reading.moves[0])
        return super().interpret(text)

    async def _review(self) -> None:
        self.shell.inform(self.t("menu.checking"))
        rounds: list[Round] = []
        log = BytesIO(self.sitting.log())
        await asyncio.to_thread(verify, log, GAMES.values(), on_round=rounds.append)
        self.shell.notice = None
        if rounds and self.shell.top is self:
            self.shell.push(Replay(self.shell, self.table.charter, rounds, len(rounds) - 1))
