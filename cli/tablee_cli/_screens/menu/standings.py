"""The standings as pages to read: one for all games, then one for each."""

from collections.abc import Iterator

from ..._ui.page import Grid, Heading, Item, Tab, Text
from ..._ui.screen import Navigator
from ..._wording.standings import HomeResults, Section
from ...games._plugin import game_title


def show_standings(shell: Navigator) -> None:
    t, results = shell.t, HomeResults(shell.session.home)
    titles: dict[str | None, str] = {None: t("menu.standings")}
    if len(results.games) > 1:
        titles |= {game: game_title(t, game) for game in results.games}
    tabs = (Tab(title, [*_body(results.sections(t, game))]) for game, title in titles.items())
    shell.read(*tabs)


def _body(sections: list[Section]) -> Iterator[Item]:
    for section in sections:
        yield Text()
        if section.title:
            yield Heading(section.title)
        if section.rows:
            yield Grid(section.rows[0], section.rows[1:])
        yield from map(Text, section.paragraphs)
