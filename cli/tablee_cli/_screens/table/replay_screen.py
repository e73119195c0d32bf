"""A finished game, move by move, with every hand open."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tablee_node.names import clean
from tablee_protocol import Charter, Reseated, Round

from ..._files.logs import events_in
from ..._ui.page import Action, Page, Text
from ..._ui.screen import Navigator, Screen, command
from ..._wording.lineup import Lineup
from ..._wording.narration import narrate_from
from ..._wording.seatings import dated_seatings
from ...games._plugin import plugin_named
from ...games._wording import Wording, turned_up
from .scene import public_scene, table_lines


class ReplayScreen(Screen):
    """The opened rounds of a game, one frame at a time.

    ``then`` are the seatings that followed the last round. They are told with its last frame.
    """

    def __init__(
        self,
        shell: Navigator,
        charter: Charter,
        rounds: Sequence[Round],
        first: int = 0,
        then: Sequence[Reseated] = (),
    ) -> None:
        super().__init__(shell)
        self._charter, self._rounds, self._then = charter, rounds, then
        self._plugin = plugin_named(charter.game, charter.revision)
        self._round, self._frame = first, 0
        self._lineups = [Lineup.of(charter.players)]  # Before each round.
        for played in rounds:
            self._lineups.append(self._lineups[-1].after(events_in(played.frames)))

    @property
    def _is_at_end(self) -> bool:
        last = len(self._rounds) - 1, len(self._rounds[-1].frames) - 1
        return (self._round, self._frame) == last

    def _step(self, by: int) -> None:
        frame = self._frame + by
        if 0 <= frame < len(self._rounds[self._round].frames):
            self._frame = frame
        elif self._turn_page(by) and by < 0:
            self._edge(last=True)

    def _turn_page(self, by: int) -> bool:
        if not 0 <= self._round + by < len(self._rounds):
            self.shell.inform(self.t("table.replay.end" if by > 0 else "table.replay.start"))
            return False
        self._round, self._frame = self._round + by, 0
        return True

    def _edge(self, *, last: bool) -> None:
        self._frame = len(self._rounds[self._round].frames) - 1 if last else 0

    def describe(self) -> Page:
        t, charter, played = self.t, self._charter, self._rounds[self._round]
        presenter, frames = self._plugin.presenter, played.frames[: self._frame + 1]
        state, events = frames[-1].state, events_in(frames)
        before = self._lineups[self._round]
        lineup = before.after(events)
        faces = played.faces_at(self._frame)
        texts = self._plugin.translator(t)
        words = lineup.worded(Wording(texts, faces=faces, notation=self.shell.notation))
        cut = len(events) - len(frames[-1].events)
        latest = narrate_from(before, presenter, words, events, cut)
        if self._is_at_end:
            latest += dated_seatings(words, lineup, self._then)
        place = t("table.replay.place", n=len(frames), total=len(played.frames))
        scene = public_scene(lineup.players, self._plugin, words, state, events)
        seats = [
            seat
            if seat.status == "out"
            else replace(seat, hand=turned_up(state.hands[seat.number], faces))
            for seat in scene.seats
        ]
        scene = replace(scene, seats=seats, banner=place, latest=latest)
        earlier = narrate_from(before, presenter, words, events[:cut])
        return Page(
            name=f"replay {self._round}",
            title=" · ".join(filter(None, (clean(charter.table), self._plugin.title(t)))),
            corner=self.shell.calling
            or t("table.replay.round", n=self._round + 1, total=len(self._rounds)),
            scene=scene,
            feed=[*map(Text, earlier), *(Text(line, "strong") for line in latest)],
            buttons=[
                command(self.t, "forward", partial(self._step, 1), "right"),
                command(self.t, "backward", partial(self._step, -1), "left"),
                command(self.t, "next_round", partial(self._turn_page, 1), "down"),
                command(self.t, "last_round", partial(self._turn_page, -1), "up"),
                command(self.t, "close", self.back),
            ],
            keys=t("console.keys.replay"),
        )

    def commands(self) -> Sequence[Action]:
        return [
            command(self.t, "quit", self.back),
            command(self.t, "first", partial(self._edge, last=False), "home"),
            command(self.t, "last", partial(self._edge, last=True), "end"),
            Action("+", partial(self._step, 1), keys=(" ", "+")),
            Action("-", partial(self._step, -1), keys=("-",)),
            command(self.t, "table", self._tell_table),
            *super().commands(),
        ]

    def _tell_table(self) -> None:
        if scene := self.page().scene:
            self.shell.inform("\n".join(table_lines(scene)))

    def on_empty_line(self) -> bool:
        self._step(1)
        return True

    def unroll(self) -> bool:
        if self._is_at_end:
            return False
        self._step(1)
        return True
