"""Words and tables as HTML, for any host that is a web page. words.css has their styles."""

import re
from functools import lru_cache
from html import escape
from pathlib import Path

from gdview.scene import glossary
from gdview.ui.elements import EXPLAINED, Claims, Table, Text

HOSTS = Path(__file__).parent


def text(element: Text) -> str:
    """Any style but Markdown's, which would act on a visitor's $, brackets and colons."""
    words, style, opening, closing = element
    words = explained(words) if style in EXPLAINED else escape(words)
    if style == "lead":
        return f'<div class="gd-lead"><h1>{escape(opening)}</h1> <span>{words}</span></div>'
    if opening:
        words = f"<b>{escape(opening)}</b> {words} <em>{escape(closing)}</em>"
    role = ' role="alert"' if style == "complaint" else ""
    return f'<p class="gd-{style}"{role}>{words}</p>'


@lru_cache(maxsize=512)
def explained(words: str, *, is_markdown: bool = False) -> str:
    """With each term's first mention marked for player/web/terms.js. Formulas and code are left alone."""
    html, seen = "", set[str]()
    for index, stretch in enumerate(re.split(r"(\$[^$]+\$|`[^`]+`)", words) if is_markdown else [words]):
        for piece, meaning in [(stretch, "")] if index % 2 else glossary.parts(stretch, seen):
            shown = piece if is_markdown else escape(piece)
            term = f'<span class="gd-term" tabindex="0" data-meaning="{escape(meaning)}">{shown}</span>'
            html += term if meaning else shown
    return html


def claims(element: Claims) -> str:
    """player/web/tab.js hears the clicks."""
    buttons = [
        f'<button type="button" data-preset="{escape(query)}">{escape(claim)} <b>Show me</b></button>'
        for claim, query in element.queries.items()
    ]
    return f'<div class="gd-claims">{"".join(buttons)}</div>'


def table(element: Table) -> str:
    def cell(words: str, scope: str | None) -> str:
        if scope and words:
            return f'<th scope="{scope}">{escape(words)}</th>'
        return f'<td class="gd-{"prose" if len(words) > 30 else "figure"}">{escape(words)}</td>'

    head, rows = element
    lines = [[cell(words, "col") for words in head]]
    lines += [[cell(words, None if i or head[0] else "row") for i, words in enumerate(row)] for row in rows]
    body = "".join(f"<tr>{''.join(line)}</tr>" for line in lines)
    name = escape(", ".join(filter(None, head)))
    # It scrolls, and so must be able to take the focus.
    return f'<div class="gd-table" role="group" aria-label="{name}" tabindex="0"><table>{body}</table></div>'
