"""The standings as pages to read: one for all games, then one for each."""

from collections.abc import Iterator

from tablee_node.home.finished import HomeResults
from tablee_node.home.standings import Standings

from ..._text.cast_names import seat_name
from ..._text.translator import Translator
from ..._ui.page import PLACES, Face, Grid, Guest, Heading, Item, Podium, Tab, Text, only
from ..._ui.screen import Navigator
from ..._wording.standings import Section, standings_sections
from ...games._plugin import game_title


def show_standings(shell: Navigator) -> None:
    t, results = shell.t, HomeResults(shell.session.home)
    titles: dict[str | None, str] = {None: t("menu.standings")}
    if len(results.games) > 1:
        titles |= {game: game_title(t, game) for game in results.games}
    shell.read(*(_tab(t, results, game, title) for game, title in titles.items()))


def _tab(t: Translator, results: HomeResults, game: str | None, title: str) -> Tab:
    podium = _podium(t, results.standings(game))
    return Tab(title, [*only("drawn", *podium), *_body(standings_sections(t, results, game))])


def _podium(t: Translator, standings: Standings) -> Iterator[Podium]:
    """Those who have won most, once anyone has."""
    wins = {who: record.wins for who, record in standings.overall.items() if record.wins}
    places = []
    for who, n in wins.items():
        name, face = seat_name(t, who.character, who.name), Face(who.key or b"", who.character)
        rank = 1 + sum(other > n for other in wins.values())
        places.append((rank, Guest(name, face, t("felt.wins", n=n))))
    if first := [guest.name for rank, guest in places if rank == 1]:
        yield Podium(t("felt.ahead", names=t.join(first)), places[:PLACES])


def _body(sections: list[Section]) -> Iterator[Item]:
    for section in sections:
        yield Text()
        if section.title:
            yield Heading(section.title)
        if section.rows:
            yield Grid(section.rows[0], section.rows[1:])
        yield from map(Text, section.paragraphs)
