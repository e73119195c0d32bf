"""HTML built so that text can only ever be text: whatever is not `Html` is escaped."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias

from .._text.typography import with_french_spaces


class Html(str):
    """Markup that `tag` made, or that ships with the program."""


Content: TypeAlias = str | Iterable["Content"]


def joined(*content: Content) -> Html:
    return Html("".join(map(_markup, content)))


def _markup(content: Content) -> str:
    if isinstance(content, Html):
        return content
    if isinstance(content, str):
        return escape(with_french_spaces(content), quote=False)
    return joined(*content)


def tag(name: str, /, *content: Content, **attributes: object) -> Html:
    """An element. ``name`` may end with classes, as in ``span.card.red``; ``_`` is ``-``."""
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    listed = "".join(
        f' {key.replace("_", "-")}="{escape(str(value))}"' for key, value in attributes.items()
    )
    closing = "" if name == "meta" else f"</{name}>"
    return Html(f"<{name}{listed}>{joined(*content)}{closing}")


def grid(kind: str, headings: Iterable[Content], rows: Iterable[Iterable[Content]]) -> Html:
    head = tag("thead", tag("tr", (tag("th", cell, scope="col") for cell in headings)))
    body = tag("tbody", (tag("tr", (tag("td", cell) for cell in row)) for row in rows))
    return tag(f"table.{kind}", head, body)
