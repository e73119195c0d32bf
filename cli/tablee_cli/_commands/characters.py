"""`tablee characters`: who can be played against, and how each one plays."""

from msgspec.structs import asdict

from tablee_node.character_policy import Traits
from tablee_node.characters import CAST

from .._errors import explain
from .._session import Session
from .._terminal.output import page_width, print_json, warn
from .._text.cast_names import character_name
from .._text.translator import Translator
from .._text.typography import wrap
from .._wording.cast import portrait
from ..games._plugin import FullPlugin, every_plugin
from ._arguments import Arguments


def run(session: Session, arguments: Arguments) -> int:
    if arguments.has("json"):
        traits = {spec: asdict(p.traits) if p.traits else {} for spec, p in CAST.items()}
        print_json([{"name": spec, "traits": traits[spec]} for spec in CAST])
        return 0
    t, width = session.t, page_width()
    plugins, failures = every_plugin()
    for failure in failures:
        warn(explain(t, failure))
    for spec, profile in CAST.items():
        lines = wrap(f"{character_name(t, spec)} · {portrait(t, spec)}", width)
        for plugin in plugins.values():
            if profile.traits and (style := _style(t, plugin, profile.traits)):
                lines += wrap(f"- {style}", width, "  ")
        session.say(*lines, "")
    session.say(*wrap(t("cast.list.usage"), width))
    return 0


def _style(t: Translator, plugin: FullPlugin, traits: Traits) -> str:
    """How these traits show in one game, which has words only for those that matter in it."""
    texts = plugin.translator(t)
    keys = (f"game.trait.{name}.{'yes' if has else 'no'}" for name, has in asdict(traits).items())
    words = ", ".join(filter(None, map(texts.get, keys)))
    return words and texts("game.tablee.style", game=plugin.title(t), traits=words)
