"""`tablee rules`: the rules of one game, or of all."""

from .._errors import explain
from .._parsing.games import read_game
from .._session import Session
from .._terminal.output import page_width, warn
from .._wording.rules import rules_text
from ..games._plugin import every_plugin, plugin_of
from ._arguments import Arguments


def run(session: Session, arguments: Arguments) -> int:
    t, wanted = session.t, arguments.argument
    if wanted is None:
        found, failures = every_plugin()
        plugins = list(found.values())
        for failure in failures:
            warn(explain(t, failure))
    else:
        plugins = [plugin_of(read_game(t, wanted))]
    for plugin in plugins:
        title = plugin.title(t)
        session.say(title, "=" * len(title), "", *rules_text(t, plugin.game, page_width()), "")
    return 0
