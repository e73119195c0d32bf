"""Between rounds and after the last: the score sheet."""

import asyncio
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tablee_node.commands import NextRound, Play, SetReady
from tablee_node.snapshots import Table
from tablee_protocol import Ended, Move, Round, Scored, verify

from ..._errors import explain
from ..._ui.dialogs import Question
from ..._ui.focus import Spot
from ..._ui.page import Action, Body, Item, Only, Page, Text, in_media, only
from ..._ui.screen import command
from ..leaving import leave_button
from ..node_screen import NodeScreen
from ..sitting import Sitting
from .endings import podium, showdown
from .move_picker import move_button
from .next_game import NextGame
from .offers import offer_outlook, tell_offer
from .overlay import Overlay
from .pause_panel import PausePanel
from .replay_screen import ReplayScreen
from .scores import all_rounds, details_button, head_line, last_score, score_grid
from .seats_screen import seats_button, tell_onlookers
from .viewpoint import Viewpoint


class ScoreScreen(NodeScreen[Table]):
    """A round's scores, with any move that follows them, and the way to the next round or game."""

    def __init__(self, sitting: Sitting, table: Table, overlay: Overlay | None = None) -> None:
        super().__init__(sitting, table)
        self._overlay = overlay or Overlay()
        self._at = Viewpoint.of(self.shell, table)
        self._asked: object = None
        self._answered = False
        self._first_line = len(sitting.feed.lines)

    def show(self, stage: Table) -> None:
        stage = self._overlay.take(stage, self.cursor)
        self.stage, self._at = stage, Viewpoint.of(self.shell, stage)
        progress = stage.progress
        step = progress.step if self._moves else None
        terms = next_game.terms() if (next_game := self._next_game) else None
        seats = (stage.seats.missing, stage.seats.going, stage.wish, stage.seat)
        asked = (step, stage.asks_next, progress.winners, progress.conviction, terms, seats)
        if asked != self._asked:
            self._asked, self._answered, self.cursor.focus = asked, False, Spot.DEFAULT
            self.cursor.settle()

    @property
    def _pause(self) -> PausePanel:
        return PausePanel(self.sitting, self._at)

    @property
    def _next_game(self) -> NextGame | None:
        lobby = None if self.shell.session.unattended else self.stage.lobby
        return NextGame(self.sitting, self._at, lobby) if lobby else None

    @property
    def _moves(self) -> Sequence[Move]:
        return () if self.stage.progress.is_over else self._at.moves

    @property
    def busy(self) -> bool:
        asked = (self._moves or self.stage.asks_next) and not self._answered
        is_over = self.stage.progress.is_over
        idle = not self.sitting.starting if is_over else self._pause.onlooker_button()
        return self._overlay.busy(usual=self.sitting.solo and not (asked or idle))

    @property
    def calling(self) -> str:
        table = self.stage
        last = table.asks_next and table.progress.awaiting == (table.seat,)
        last = last or bool(self._next_game and self._next_game.awaits_player)
        return self.t("table.expected") if self._moves or (last and not self.sitting.solo) else ""

    def describe(self) -> Page:
        table, t, progress = self.stage, self.t, self.stage.progress
        corner = t("table.round_over", n=progress.rounds)
        if progress.is_over:
            corner = t("table.stopped" if progress.conviction else "table.game_over")
        lines, first = self.sitting.feed.lines, self._first_line
        last_words = [line for line in lines[max(0, first - 3) : first] if line.tone != "accent"]
        news = [*last_words, *lines[first:]]
        body = [*self._scores(), *self._seats(), *self._closing()]
        drawn = in_media(body, ["drawn"])
        page = Page(
            name=f"sheet {table.id.hex()} {progress.rounds}",
            title=self._at.title,
            corner=corner,
            body=body,
            feed=[line for line in news if line.tone not in ("", "strong") and line not in drawn],
            buttons=self._buttons(),
            keys=t("console.keys.sheet"),
        )
        return self._overlay.page(page, table, self.cursor.focus)

    def _scores(self) -> Body:
        """Where lines are printed, the history has just told all but the grid."""
        table = self.stage
        if not table.progress.rounds:
            return []
        place = last_score(table)
        scored = None if place is None else table.shown.history[place]
        assert scored is None or isinstance(scored, Scored)
        pictures: list[Item | Only[Item]] = []
        if table.progress.winners is not None:
            ending = podium(self._at)
            told = filter(None, (ending.tally, *ending.highlights))
            pictures += [*only("drawn", ending), *only("printed", *map(Text, told))]
        if place is not None:
            pictures += only("drawn", showdown(self._at, place))
        if table.progress.winners is None:
            pictures += only("drawn", self._headline(scored, place or 0))
        return [
            *pictures,
            score_grid(self._at, scored),
            *only("drawn", *self._notes(place)),
            Text(self.t("table.verified"), "good"),
        ]

    def _headline(self, scored: Scored | None, place: int) -> Text:
        at = self._at
        if scored is None:
            return Text(at.words.text("tablee.round_over"), "strong")
        words = at.lineup_at(place).worded(at.words)
        why = at.plugin.extras.why_stopped(words, self.stage.shown.state, scored)
        return Text(why or at.presenter.round_result(words, scored), "strong")

    def _notes(self, scored_at: int | None) -> list[Item]:
        """What the cards count for, then the goal or what has followed the score."""
        at, table = self._at, self.stage
        if table.progress.conviction:
            return []
        history = table.shown.history
        start = len(history) if scored_at is None else scored_at + 1
        end = len(history) - any(isinstance(event, Ended) for event in history[-1:])
        notes = [] if table.progress.is_over else [Text(at.t.get("game.legend"), "dim")]
        if following := at.narrate(start, start, end):
            notes.append(Text(" ".join(following)))
        else:
            notes.append(Text(at.t.get("game.goal", **table.charter.rules), "dim"))
        return [note for note in notes if note.text]

    def _seats(self) -> Body:
        """What is to come: the next game, or any change of seats."""
        table, at = self.stage, self._at
        if table.unplayable:
            why = explain(self.t, table.unplayable)
            return [Text(self.t("table.again.unplayable", why=why), "bad")]
        if table.progress.winners is not None:
            return self._next_game.lines() if self._next_game else []
        lines = [Text(self._pause.own.situation(), "accent")]
        if offer := table.seats.offer:
            lines += [Text(tell_offer(at, offer), "accent"), Text(offer_outlook(at, offer))]
        else:
            lines.append(Text(tell_onlookers(self.t, table.company.onlookers), "dim"))
        may_go = table.wish == "go"  # The history tells all the rest, where lines are printed.
        lines = [line for line in lines if line.text]
        return lines if may_go else only("drawn", *lines)

    def _closing(self) -> Body:
        table, at, t, progress = self.stage, self._at, self.t, self.stage.progress
        head = only("piped", head_line(at))  # A person has the details.
        if progress.conviction:
            found = only("drawn", Text(at.conviction(), "bad"))
            return [*found, Text(t("table.evidence")), *head]
        if progress.winners is not None:
            company = table.company
            missing = [seat for seat in company.lacking_end if seat in company.absent]
            stay = Text(t("table.lacking_end.stay", names=at.names(missing)), "bad")
            return [stay, *head] if missing else head
        if table.view and self._moves:
            return [Text(at.presenter.question(at.words, table.view), "accent")]
        if gone := table.company.holding_up:
            silence = t("table.pause.sheet", names=at.names(gone))
            return [Text(f"{silence} {self._pause.own_address()}".strip(), "bad")]
        return only("drawn" if self.sitting.solo else "attended", self._wait())

    def _wait(self) -> Text:
        table, at = self.stage, self._at
        if table.progress.activity not in ("reading-scores", "moving"):
            # The deck is prepared behind the sheet: that is news only to one who has left it.
            return Text("" if table.asks_next else self.t("table.shuffling"), "dim")
        people = at.people(table.progress.awaiting)
        return Text("" if self.sitting.solo or not people else at.waiting_for(people))

    def _buttons(self) -> list[Action]:
        table, t, pause, progress = self.stage, self.t, self._pause, self.stage.progress
        if self._moves:
            return [self._guarded(move) for move in self._moves]
        sitting, own = self.sitting, self._pause.own
        if not progress.is_over and (stay := own.stay()):
            return [leave_button(sitting, "table.leave.now"), stay]
        take_back = [] if progress.is_over else [*filter(None, [own.take_back()])]
        if paused := pause.buttons():
            return [*take_back, *paused]
        buttons = pause.ways_on() if progress.conviction else take_back
        if table.asks_next:
            buttons.append(command(t, "next", self._next))
        elif next_game := self._next_game:
            buttons = next_game.buttons()
        if not progress.is_over and (onlooker := pause.onlooker_button()):
            buttons.append(onlooker)
        buttons.append(command(t, "scores", lambda: self.shell.read(all_rounds(self._at))))
        if not (progress.is_over or sitting.solo) and sitting.can_sit:
            # Never first: an Enter that was meant for the next round must not open it.
            buttons.insert(1, seats_button(sitting, self._at))
        if progress.rounds and not progress.conviction:
            buttons.append(command(t, "review", lambda: self.shell.spawn(self._review())))
        ending = [details_button(self.shell, self._at)] if progress.is_over else []
        return [*buttons, leave_button(sitting), *ending]

    def commands(self) -> Sequence[Action]:
        unready = command(self.t, "unready", partial(self.sitting.send, SetReady(False)))
        usual = [*super().commands(), *([unready] if self.stage.lobby else [])]
        return self._overlay.commands(usual)

    def _next(self) -> None:
        self._answered = True
        self.sitting.send(NextRound())

    def _offer(self, move: Move) -> Action:
        return move_button(self._at, move, partial(self._play, move), as_made=move)

    def _guarded(self, move: Move) -> Action:
        """The button of a move that cannot be undone asks first. Its word is typed on purpose."""
        action = self._offer(move)
        if not (warning := self._at.plugin.move_input.warning(self._at.words, move)):
            return action
        answers = [Action(self.t("console.cancel"), None, "no"), replace(action, word="yes")]
        # As rows, so that a double click does not find the answer under the button.
        question = Question(
            self.shell, action.label, [Text(warning), Text()], answers, as_rows=True
        )
        ask = partial(self.shell.confirm, question, partial(self._play, move), minor=False)
        return replace(action, run=ask)

    def _play(self, move: Move) -> None:
        self._answered = True
        self.sitting.send(Play(move, self.stage.progress.step))

    def interpret(self, text: str) -> Action | str | None:
        if (view := self.stage.view) and view.moves and not text.strip().isdigit():
            meaning = self._at.plugin.move_input.read(self._at.words, view, text)
            if meaning and len(meaning.moves) == 1:
                return self._offer(meaning.moves[0])
        return super().interpret(text)

    async def _review(self) -> None:
        self.shell.inform(self.t("menu.checking"))
        table, rounds = self.stage, list[Round]()
        await asyncio.to_thread(verify, self.sitting.log(), [table.game], on_round=rounds.append)
        self.shell.notice = None
        if rounds and self.shell.is_on_top(self):
            self.shell.push(ReplayScreen(self.shell, table.charter, rounds, len(rounds) - 1))
