"""Web pages: what a reader sees of the article, without scripts and navigation."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count, repeat

from lxml import etree

from whowrote.reading.limits import NESTING
from whowrote.reading.paragraphs import BULLET, Kind, Paragraph
from whowrote.reading.styles import points

_UNREAD = {
    *("title", "script", "style", "noscript", "template", "svg", "iframe", "object", "canvas"),
    *("nav", "menu", "dialog", "button", "select", "del", "rt", "annotation", "xml"),
}
_AROUND_ARTICLE = {"header", "footer", "aside"}
_UNREAD_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar", "dialog"}
_BLOCKS = {
    *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "hr", "body", "form"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "tr", "td", "th", "center"),
    *("main", "article", "section", "figure", "figcaption", "address", "details", "summary"),
    *_AROUND_ARTICLE,
}
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_INDENT = re.compile(r"margin-left\s*:\s*([\d.]+[a-z]+)")
_BULLETS = repeat(BULLET)
_WHITESPACE = re.compile(r"[ \t\r\n\f]+")


@dataclass(frozen=True, slots=True)
class _Context:
    """What the enclosing elements say of some text."""

    kind: Kind = "prose"
    indent: float = 0.0
    unread: bool = False
    in_article: bool = False
    in_main: bool = False
    markers: Iterator[str] = _BULLETS


def read_html(markup: str) -> list[Paragraph]:
    """Return the paragraphs of the page's `main` element, or else of the whole page."""
    page = _Page()
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    parser.feed(markup.encode() or b" ")
    parser.close()
    return page.main or page.paragraphs


class _Page:
    """Receives the parser's events, so that no tree is built."""

    def __init__(self) -> None:
        self.paragraphs: list[Paragraph] = []
        self.main: list[Paragraph] = []
        self.contexts = [_Context()]
        self.pieces: list[str] = []
        self.marker = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        NESTING.enforce(len(self.contexts))  # the parser's time grows with the depth
        context = _enter(self.contexts[-1], tag, attributes)
        if not context.unread:
            if tag in _BLOCKS:
                self.close()
            if tag == "li":
                self.marker = next(context.markers)
            elif tag == "br":
                self.pieces.append("\n")
        self.contexts.append(context)

    def end(self, tag: str) -> None:
        context = self.contexts[-1]
        if not context.unread and (tag in _BLOCKS or context.kind != self.contexts[-2].kind):
            self.close()
        self.contexts.pop()

    def data(self, text: str) -> None:
        context = self.contexts[-1]
        if not context.unread:
            verbatim = context.kind in ("code", "monospaced")
            self.pieces.append(text if verbatim else _WHITESPACE.sub(" ", text))

    def close(self) -> None:
        context, text = self.contexts[-1], "".join(self.pieces)
        self.pieces.clear()
        if text.strip():
            paragraph = Paragraph(self.marker + text, context.kind, context.indent)
            self.paragraphs.append(paragraph)
            if context.in_main:
                self.main.append(paragraph)
            self.marker = ""


def _enter(context: _Context, tag: str, attributes: Mapping[str, str]) -> _Context:
    role, style = attributes.get("role"), attributes.get("style", "")
    if (
        tag in _UNREAD
        or (tag in _AROUND_ARTICLE and not context.in_article)
        or role in _UNREAD_ROLES
        or (tag == "div" and attributes.get("title") in _AROUND_ARTICLE)  # LibreOffice's heads
        or "hidden" in attributes
        or _INVISIBLE.search(style)
    ):
        return replace(context, unread=True)
    if tag in _BLOCKS and (indent := _INDENT.search(style)):
        context = replace(context, indent=context.indent + (points(indent[1]) or 0))
    if tag == "main" or role == "main":
        return replace(context, in_article=True, in_main=True)
    match tag:
        case "article" | "section":
            return replace(context, in_article=True)
        case "blockquote":
            return replace(context, kind="quotation")
        case "pre":
            return replace(context, kind="monospaced")
        case "code" if context.kind == "monospaced":
            return replace(context, kind="code")
        case "li" if context.kind == "prose":
            return replace(context, kind="item")
        case "ul":
            return replace(context, markers=_BULLETS)
        case "ol":
            start = attributes.get("start", "")[:9]
            numbers = count(int(start) if start.isdecimal() else 1)
            return replace(context, markers=(f"{number}. " for number in numbers))
    return context
