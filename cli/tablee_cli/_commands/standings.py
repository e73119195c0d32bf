"""`tablee standings`: who is ahead, over the finished games of this home."""

from tablee_node.home.finished import HomeResults
from tablee_node.names import fold

from .._parsing.games import read_game
from .._session import Session
from .._terminal.output import page_width, print_json, warn
from .._text.translator import Translator
from .._text.typography import aligned, wrap
from .._wording.standings import Section, footnotes, standings_sections
from ._arguments import Arguments


def run(session: Session, arguments: Arguments) -> int:
    t, results = session.t, HomeResults(session.home)
    game = None if arguments.argument is None else _game(t, arguments.argument, results)
    if not arguments.has("json"):
        session.say(*_lines(standings_sections(t, results, game)))
        return 0
    print_json(
        [
            {
                "name": who.name,
                "key": who.key and who.key.hex(),
                "character": who.character,
                "games": record.games,
                "wins": record.wins,
            }
            for who, record in results.standings(game).overall.items()
        ]
    )
    if notes := footnotes(t, results, game):
        warn(*_lines(notes))
    return 0


def _game(t: Translator, typed: str, results: HomeResults) -> str:
    """A game that was played here need not be installed any more."""
    played = (game for game in results.games if fold(game) == fold(typed))
    return next(played, None) or read_game(t, typed).name


def _lines(sections: list[Section]) -> list[str]:
    lines = []
    for section in sections:
        indent = "  " if section.title else ""
        lines += ["", section.title] if section.title else [""]
        lines += [indent + row for row in aligned(section.rows)]
        lines += [line for text in section.paragraphs for line in wrap(text, page_width(), indent)]
    return lines[1:]
