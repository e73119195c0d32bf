"""The help of each command, made from its options."""

from tablee_node import games

from .._terminal.output import page_width
from .._text.translator import Translator
from .._text.typography import wrap
from .options import COMMANDS, FRENCH_OPTIONS, MENU, OPTIONS, Subcommand


def spelt(t: Translator, option: str) -> str:
    """An option as the help writes it: ``--pace SECONDS``."""
    flag = "-o" if option == "output" else f"--{option}"
    return f"{flag} {t(f'usage.value.{kind}')}" if (kind := OPTIONS[option]) else flag


def _argument(t: Translator, command: Subcommand) -> str:
    if command.argument is None:
        return ""
    word = (
        "|".join(games.names())
        if command.argument == "game"
        else t(f"usage.value.{command.argument}")
    )
    return word if command.argument in command.required else f"[{word}]"


def synopsis(t: Translator, command: Subcommand) -> str:
    if command is MENU:
        return t("usage.synopsis", line=f"tablee [{t('usage.value.command')}] [options]")
    required = [spelt(t, option) for option in command.required if option in OPTIONS]
    words = ["tablee", command.name, _argument(t, command), *required, "[options]"]
    return t("usage.synopsis", line=" ".join(filter(None, words)))


def _columns(title: str, rows: list[tuple[str, str]]) -> list[str]:
    indent = " " * (max(len(left) for left, _ in rows) + 4)
    lines = ["", title]
    for left, text in rows:
        first, *rest = wrap(text, max(page_width(), len(indent) + 25), indent)
        lines += [f"  {left}".ljust(len(indent)) + first.lstrip(), *rest]
    return lines


def help_text(t: Translator, command: Subcommand) -> list[str]:
    area = f"usage.command.{command.name or 'menu'}"
    lines = [synopsis(t, command), "", *wrap(t(f"{area}.about").strip(), page_width())]
    if command is MENU:
        rows = [(other.name, t(f"usage.command.{other.name}.short")) for other in COMMANDS]
        lines += _columns(t("usage.commands"), rows)
    shown = [*command.options, "lang", "help", *(["version"] if command is MENU else [])]
    keys = [f"{area}.{o}" if t.has(f"{area}.{o}") else f"usage.option.{o}" for o in shown]
    rows = [(spelt(t, option), t(key)) for option, key in zip(shown, keys, strict=True)]
    examples = t(f"{area}.examples").strip().split("\n")
    lines += _columns(t("usage.options"), rows)
    french = [f"tablee {command.french}"] if command.french else []
    french += [
        f"--{FRENCH_OPTIONS[option]}" for option in command.options if option in FRENCH_OPTIONS
    ]
    if french:
        lines += ["", *wrap(t("usage.in-french", words=", ".join(french)), page_width())]
    return [*lines, "", t("usage.examples"), *(f"  {example}" for example in examples)]
