"""The standings, in words and rows."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from tablee_node.home.finished import HomeResults
from tablee_node.home.results import Contender, FinishedGame, Replacement
from tablee_node.home.standings import Record, Standings
from tablee_node.names import clean, fingerprint

from .._text.cast_names import seat_name
from .._text.translator import Translator
from ..games._plugin import game_title
from .lists import SHORT_ID, stored_title
from .times import date


class Section(Struct, frozen=True):
    """A part of the standings: a table whose first row names the columns, or some paragraphs."""

    title: str
    rows: Sequence[Sequence[str]] = ()
    paragraphs: Sequence[str] = ()


def standings_sections(t: Translator, results: HomeResults, game: str | None) -> list[Section]:
    """The ranking, each person against each opponent, then the `footnotes`."""
    standings, games = results.standings(game), [game] if game else results.games
    counted = sum(each.result is not None for each in results.of(game))
    if not counted:
        return [Section("", paragraphs=[t("standings.none")]), *footnotes(t, results, game)]
    what = game_title(t, games[0]) if len(games) == 1 else t("standings.all")
    names = _names(t, list(standings.overall))
    ranking = _ranking(t, standings, names, games if len(games) > 1 else [])
    return [
        Section(t("standings.over", what=what, n=counted), ranking),
        *(_against_each(t, standings, names, who) for who in standings.overall if who.key),
        *footnotes(t, results, game),
    ]


def footnotes(t: Translator, results: HomeResults, game: str | None) -> list[Section]:
    """Who was replaced and when, and which games could not be counted."""
    changes = [
        t("standings.in-game", game=_named(t, each), what=" ".join(_told(t, changed)))
        for each in results.of(game)
        if each.result and (changed := each.result.replacements)
    ]
    untold = [f"- {_named(t, each)}" for each in results.of(game) if not each.result]
    sections = [
        Section(t("standings.changes"), paragraphs=changes),
        Section(t("standings.untold"), paragraphs=untold and [*untold, t("standings.why")]),
    ]
    return [section for section in sections if section.paragraphs]


def _names(t: Translator, everyone: list[Contender]) -> dict[Contender, str]:
    """Characters are marked, and people who share a name are told apart by their key."""
    people = Counter(who.name for who in everyone if who.key)

    def name(who: Contender) -> str:
        if not who.key:
            return f"{seat_name(t, who.character, who.name)} ({t('table.character')})"
        return f"{who.name} ({fingerprint(who.key)[:4]})" if people[who.name] > 1 else who.name

    return {who: name(who) for who in everyone}


def _ranking(
    t: Translator, standings: Standings, names: dict[Contender, str], games: list[str]
) -> list[list[str]]:
    def share(record: Record | None) -> str:
        return t("standings.share", wins=record.wins, games=record.games) if record else "-"

    header = [t("standings.player"), t("standings.wins"), t("standings.games")]
    rows = [[*header, *(game_title(t, game) for game in games)]]
    for who, record in standings.overall.items():
        by_game = (share(standings.by_game[who].get(game)) for game in games)
        rows.append([names[who], str(record.wins), str(record.games), *by_game])
    return rows


def _against_each(
    t: Translator, standings: Standings, names: dict[Contender, str], who: Contender
) -> Section:
    """People first, then characters, each in the order of the ranking."""
    mine = standings.against[who]
    met = sorted((o for o in standings.overall if o in mine), key=lambda other: not other.key)
    columns = ("opponent", "together", "won", "won-by-them")
    rows = [[t(f"standings.{column}") for column in columns]]
    for other in met:
        counts = (mine[other].games, mine[other].wins, standings.against[other][who].wins)
        rows.append([names[other], *map(str, counts)])
    return Section(t("standings.against", name=names[who]), rows)


def _named(t: Translator, game: FinishedGame) -> str:
    stored = game.stored
    return f"{date(t, stored.created)} · {stored_title(t, stored)} · {stored.id[:SHORT_ID]}"


def _told(t: Translator, replacements: Sequence[Replacement]) -> Iterator[str]:
    for each in replacements:
        kind = "joined" if each.left is None else "left" if each.joined is None else "replaced"
        when = t("standings.from-round", n=each.round) if each.round else t("standings.midway")
        left, joined = (clean(name or "") or "?" for name in (each.left, each.joined))
        yield t(f"standings.change.{kind}", left=left, joined=joined, when=when)
