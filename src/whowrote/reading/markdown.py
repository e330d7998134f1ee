"""Markdown, read as the page that it describes."""

import re

from markdown_it import MarkdownIt

from whowrote.reading.html import read_html
from whowrote.reading.paragraphs import Paragraph

_FRONT_MATTER = re.compile(r"\A\s*+---[ \t]*\n[\w-]+:.*?\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
# People indent paragraphs too, so only a fence marks code; screening finds the rest.
_PARSER = MarkdownIt("js-default", {"html": True}).disable("code")
# A tag that a sentence merely mentions, such as <script>, must not hide the rest of the text.
_PARSER.add_render_rule(
    "html_inline", lambda _, tokens, at, *__: "<br>" if tokens[at].content[:3] == "<br" else ""
)


def read_markdown(source: str) -> list[Paragraph]:
    """Return the paragraphs, without front matter, marks and link addresses."""
    return read_html(_PARSER.render(_FRONT_MATTER.sub("", source)))
