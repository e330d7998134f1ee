"""The form that every format is read into, and its rendering as the text to be judged."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

# "monospaced" is code only where it stands out: some people write whole essays that way.
Kind = Literal["prose", "heading", "item", "quotation", "code", "monospaced"]
BULLET = "\u2022 "
_MOST_MONOSPACED = 0.8
# Style guides set off a quotation of 40 words or more by indenting it half an inch.
_QUOTATION_WORDS, _QUOTATION_POINTS = 40, 18
_LEAD_IN_WORDS = 4
_QUOTATION_STYLE = re.compile(r"quot|block ?text|zitat", re.IGNORECASE)
_CODE_STYLE = re.compile(r"\bcode\b|preformatted|verbatim|listing", re.IGNORECASE)
_SPACES = re.compile(r"[ \t]+")


@dataclass(frozen=True, slots=True)
class Paragraph:
    """One paragraph; `indent` is its left margin in points."""

    text: str
    kind: Kind = "prose"
    indent: float = 0.0
    footnote: bool = False


def kind_of_style(name: str) -> Kind | None:
    """Return what a word processor's paragraph style says of its paragraphs, if anything."""
    if name.lower().startswith("heading"):
        return "heading"
    if _QUOTATION_STYLE.search(name):
        return "quotation"
    return "monospaced" if _CODE_STYLE.search(name) else None


def join_surrogates(text: str) -> str:
    """Pair up UTF-16 halves, and replace those that have no partner."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def render(paragraphs: Iterable[Paragraph]) -> str:
    """Return the text: blank lines between paragraphs, code fenced, quotations after "> "."""
    filled = sorted((p for p in paragraphs if p.text.strip()), key=lambda p: p.footnote)
    blocks: list[str] = []
    for kind, group in groupby(_interpret_layout(filled), lambda p: p.kind):
        if kind in ("code", "monospaced"):
            code = "\n".join(p.text.strip("\n").replace("```", "'''") for p in group)
            blocks.append(f"```\n{code}\n```")
            continue
        texts = [_tidy(p.text) for p in group]
        if kind == "quotation":
            lines = "\n\n".join(texts).split("\n")
            blocks.append("\n".join(f"> {line}".rstrip() for line in lines))
        else:
            blocks += texts
    return "\n\n".join(blocks)


def _tidy(text: str) -> str:
    return "\n".join(line.strip() for line in _SPACES.sub(" ", text).strip().split("\n"))


def _interpret_layout(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """Decide what indents and monospaced type mean, by comparison with the rest of the text."""
    indents: Counter[int] = Counter()
    for paragraph in paragraphs:
        indents[round(paragraph.indent)] += len(paragraph.text)
    margin = max(indents, key=indents.__getitem__, default=0)
    monospaced = sum(len(p.text) for p in paragraphs if p.kind == "monospaced")
    typewritten = monospaced > _MOST_MONOSPACED * indents.total()
    previous = Paragraph("")
    for paragraph in paragraphs:
        if paragraph.kind == "monospaced" and typewritten:
            paragraph = replace(paragraph, kind="prose")
        if paragraph.indent - margin >= _QUOTATION_POINTS and _is_quoted(paragraph, previous):
            paragraph = replace(paragraph, kind="quotation")
        yield (previous := paragraph)


def _is_quoted(indented: Paragraph, previous: Paragraph) -> bool:
    # Abstracts and the later paragraphs of a list item are indented too, but nothing leads in.
    if indented.kind != "prose" or indented.text.lstrip().lower().startswith("abstract"):
        return False
    led_in = (
        previous.kind == "prose"
        and previous.indent < indented.indent
        and previous.text.rstrip().endswith((":", ",", "."))
        and len(previous.text.split()) >= _LEAD_IN_WORDS
    )
    long = len(indented.text.split()) >= _QUOTATION_WORDS
    return previous.kind == "quotation" or (led_in and long)
