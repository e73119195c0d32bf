"""Which options each command takes, with its French name and its argument.

They are declared apart from the commands, so that reading a line imports none of those. A new
option goes in `OPTIONS` and in its command's entry, gets its help in _text/*/usage.toml, and is
read in the command's own module.
"""

from msgspec import Struct


class Subcommand(Struct, frozen=True):
    """A command and what it takes. Its module in this folder has its name; the menu has none.

    ``argument`` is the kind of word that may follow it. ``required`` lists options, or that kind.
    """

    name: str
    french: str = ""
    argument: str | None = None
    options: tuple[str, ...] = ()
    required: tuple[str, ...] = ()


# Each option, with the kind of value that it takes.
OPTIONS: dict[str, str | None] = {
    "admit": None,
    "as": "name",
    "at": "host-port",
    "auto": "character",
    "bots": "bots",
    "expect": "head",
    "export": "file",
    "games": "number",
    "help": None,
    "interface": "address",
    "json": None,
    "lang": "language",
    "log": "file",
    "name": "name",
    "output": "page",
    "pace": "seconds",
    "password": None,
    "patience": "seconds",
    "plain": None,
    "players": "number",
    "port": "number",
    "rule": "rule",
    "seed": "number",
    "table": "name",
    "version": None,
    "wait": "seconds",
    "with": "name",
    "yes": None,
}
# An option may be cut short. These came after the first release, so an abbreviation means one of
# them only if it begins no older option: ``--w`` is still ``--wait``, and not ``--with``.
NEWER_OPTIONS = ("admit", "as", "patience", "with")
FRENCH_OPTIONS = {
    "admit": "admettre",
    "as": "comme",
    "games": "parties",
    "help": "aide",
    "lang": "langue",
    "with": "avec",
}
OTHER_SPELLINGS = {
    **{french: option for option, french in FRENCH_OPTIONS.items()},
    "en-tant-que": "as",
    "language": "lang",
    "rules": "rule",
}
SHORT = {"h": "help", "?": "help", "o": "output", "V": "version", "y": "yes"}
EVERYWHERE = ("lang", "plain", "help", "version")

_SEATED = ("auto", "pace", "log", "plain")
_EVENING = (*_SEATED, "admit", "patience", "games")
_NETWORK = ("interface", "port")
_PEOPLE = ("as", "with", "name")
_HOSTING = ("table", "players", "bots", "rule", *_PEOPLE, "password", *_EVENING, *_NETWORK)

MENU = Subcommand("", options=("as", "name", "pace", "plain", *_NETWORK))
COMMANDS = (
    Subcommand("play", "jouer", "game", ("bots", "rule", *_PEOPLE, *_SEATED)),
    Subcommand("learn", "apprendre", "game", ("pace", "plain", *_NETWORK)),
    Subcommand("host", "ouvrir", "game", _HOSTING),
    Subcommand("join", "rejoindre", "table", (*_PEOPLE, "password", *_EVENING, *_NETWORK)),
    Subcommand("watch", "regarder", "table", ("password", "log", "plain", *_NETWORK)),
    Subcommand("tables", options=("json", "wait", *_NETWORK)),
    Subcommand("resume", "reprendre", "stored", ("as", "at", *_EVENING, *_NETWORK)),
    Subcommand("forget", "oublier", "stored", ("yes",), required=("stored",)),
    Subcommand("games", "parties", options=("json",)),
    Subcommand("standings", "classement", "game", ("json",)),
    Subcommand("verify", "vérifier", "log", ("json", "expect")),
    Subcommand("export", "exporter", "log"),
    Subcommand("replay", "revoir", "log", ("plain",)),
    Subcommand("report", "rapport", "log", ("output",), required=("output",)),
    Subcommand("rules", "règles", "game"),
    Subcommand("characters", "personnages", options=("json",)),
    Subcommand(
        "arena",
        "arène",
        "game",
        ("bots", "games", "seed", "rule", "json", "export"),
        required=("bots", "games"),
    ),
)
