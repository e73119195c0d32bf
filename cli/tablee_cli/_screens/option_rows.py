"""Rows for a game's variants and characters, shared by the lobby and solo play."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from tablee_node import characters
from tablee_protocol import Game, Option, Rules

from .._parsing.characters import read_character
from .._parsing.games import read_rule_value
from .._text.cast_names import character_name
from .._ui.dialogs import Question
from .._ui.focus import Spot
from .._ui.page import Action, Face
from .._ui.screen import Navigator
from .._wording.cast import portrait
from .._wording.rules import option_help, option_name, value_name
from ..games._plugin import plugin_of

T = TypeVar("T")
_LANDMARKS = (25, 50, 75, 100, 150, 200, 300, 500, 1000)
_MOST_STOPS = 20


def neighbour(values: Sequence[T], current: T, by: int) -> T:
    return values[(values.index(current) + by) % len(values)] if current in values else values[0]


def dial(
    label: str,
    value: str,
    about: str,
    step: Callable[[int], object],
    enter: Callable[[str], object] | None = None,
) -> Action:
    """A row whose value the arrows change; Enter takes the next one."""
    return Action(label, partial(step, 1), about=about, value=value, step=step, enter=enter)


def _stops(option: Option, current: int | str) -> Sequence[int | str]:
    """A long range is walked by round numbers; any other value can be typed."""
    values = option.values
    if not isinstance(values, range) or len(values) <= len(_LANDMARKS):
        return values
    round_numbers = [number for number in _LANDMARKS if number in values]
    if len(round_numbers) < 3:
        round_numbers = [*values[:: max(1, len(values) // _MOST_STOPS)], values[-1]]
    return sorted({int(current), *round_numbers})


def rule_rows(
    shell: Navigator, game: Game, rules: Rules, change: Callable[[Rules], object] | None
) -> list[Action]:
    """Without ``change`` they can only be read."""
    t, settled = shell.t, game.settle(rules)

    def row(option: Option) -> Action:
        key, value = option.key, settled[option.key]
        label, about = option_name(t, game, key), option_help(t, game, key, value)
        shown = value_name(t, game, key, value)
        if change is None:
            return Action(label, partial(shell.inform, about), about=about, value=shown)
        return dial(
            label,
            shown,
            about,
            lambda by: change(settled | {key: neighbour(_stops(option, value), value, by)}),
            lambda text: change(settled | {key: read_rule_value(t, game, key, text)}),
        )

    return [row(option) for option in game.options]


def add_character_row(
    shell: Navigator, game: Game, seated: Collection[str], add: Callable[[str], object]
) -> Action:
    t = plugin_of(game).translator(shell.t)
    cast = [
        Action(
            character_name(t, spec),
            partial(add, spec),
            detail=portrait(t, spec),
            face=Face(character=spec),
        )
        for spec in sorted(characters.CAST, key=lambda spec: spec in seated)
    ]
    label = t("lobby.add")
    return Action(
        f"+ {label}",
        lambda: shell.push(Question(shell, label, (), cast, as_rows=True)),
        "add",
        t("lobby.add_about"),
        enter=lambda text: add(read_character(t, text)),
        place=Spot.ADD_CHARACTER,
    )


def remember(shell: Navigator, game: Game, rules: Rules, cast: Sequence[str] | None = None) -> None:
    """Offer the same choices next time."""
    old = shell.session.settings
    new = replace(old, game=game.name, rules={**old.rules, game.name: dict(rules)})
    if cast is not None:
        new = replace(new, characters=tuple(cast))
    if failure := shell.session.save(new):
        shell.refuse(failure)
