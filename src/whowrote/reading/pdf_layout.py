"""Undoes typesetting: running heads, footnotes and line wraps."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from whowrote.reading.hyphens import LineJoiner
from whowrote.reading.paragraphs import Kind, Paragraph

_EDGE_LINES = 3
_MARGIN_POINTS = 66
_HEAD_WORDS = 8
_PARAGRAPH_GAP = 1.2  # times the usual distance between lines
_OTHER_SIZE = 0.12
_HEADING_SIZE = 1.15
_NEARBY_LINES = 5
_WIDEST_INDENT = 110  # anything further right is another column
_PAGE_NUMBER = re.compile(r"\W*(page|p\.)?\s*(\d{1,4}|[ivx]{1,5})(\s*(of|/)\s*\d+)?\W*", re.I)
_ITEM = re.compile(r"[\u2022\u25aa\u25cf\u25e6]|([-*\u2013]|\(?(\d{1,2}|[a-z])[.)])\s")
_SENTENCE_END = re.compile(r"[.!?:][\"')\]\u201d\u2019]*$")
_FOOTNOTE_MARK = re.compile(r"(\d{1,3}|[*\u2020\u2021])(?![\d.])\s*")
_FOLIO = re.compile(r"^\d{1,4}(?= )|(?<= )\d{1,4}$")
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Line:
    """One line of type. Lengths are in points, and heights grow up the page."""

    text: str
    left: float
    right: float
    bottom: float
    size: float
    monospaced: bool
    indent: float = 0.0


@dataclass(frozen=True)
class Page:
    """A page's lines in reading order."""

    lines: list[Line]
    bottom: float
    top: float
    has_pictures: bool


def without_running_heads(pages: list[Page]) -> list[Page]:
    """Drop heads, feet, page numbers and line numbers."""
    pitch = _pitch(pages)
    edges = [set(_edge_lines(page, pitch)) for page in pages]
    repeats = Counter(key for lines in edges for key in {_wording(line) for line in lines})
    # A head that changes with each section is known by the page number at one of its ends.
    offsets = Counter(
        offset
        for number, lines in enumerate(edges, 1)
        for offset in {_folio(line) - number for line in lines if _folio(line)}
    )
    kept = []
    for number, (page, lines) in enumerate(zip(pages, edges, strict=True), 1):
        heads = {
            line
            for line in lines
            if repeats[_wording(line)] >= (2 if len(pages) <= 6 else 3)
            or _PAGE_NUMBER.fullmatch(line.text)
            or (_in_margin(line, page) and _folio(line) == number)
            or (_folio(line) and offsets[_folio(line) - number] >= max(len(pages) / 2, 3))
        }
        if len(pages) == 1 and heads:  # nothing can repeat, but a numbered page has its margins
            heads |= {line for line in lines if _in_margin(line, page)}
        body = [line for line in page.lines if line not in heads]
        kept.append(replace(page, lines=_without_line_numbers(body)))
    return kept


def reflow(pages: list[Page]) -> list[Paragraph]:
    """Join lines into paragraphs, across columns and pages, with footnotes last."""
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[round(line.size, 1)] += len(line.text)
    size = max(sizes, key=sizes.__getitem__, default=0.0)
    body: list[Line] = []
    notes: list[Line] = []
    for page in pages:
        margin = min((line.left for line in page.lines), default=0.0)
        split = _start_of_footnotes(page.lines, size)
        body += [replace(line, indent=line.left - margin) for line in page.lines[:split]]
        notes += page.lines[split:]
    joiner, pitch = LineJoiner([line.text for line in body + notes]), _pitch(pages)
    return [
        _paragraph(lines, joiner, footnote=part is notes)
        for part in (body, notes)
        for lines in _group(part, pitch)
    ]


def _pitch(pages: Iterable[Page]) -> float:
    """Return the usual distance from a wrapped line to the next."""
    steps = Counter(
        round(above.bottom - below.bottom)
        for page in pages
        for above, below in pairwise(page.lines)
        if above.bottom - below.bottom > above.size / 2 and below.text[:1].islower()
    )
    return max(steps, key=steps.__getitem__, default=14)


def _wording(line: Line) -> tuple[str, int]:
    # Heads differ by their page numbers; sentences that differ by a number are different.
    words = line.text if _SENTENCE_END.search(line.text) else _NUMBER.sub("", line.text).strip()
    return words, round(line.bottom / 20)


def _folio(line: Line) -> int:
    """Return the number at either end of a line that is no sentence, or 0."""
    found = _FOLIO.search(line.text)
    return int(found[0]) if found and not _SENTENCE_END.search(line.text) else 0


def _in_margin(line: Line, page: Page) -> bool:
    clearance = min(page.top - line.bottom, line.bottom - page.bottom)
    brief = len(line.text.split()) <= _HEAD_WORDS and not _SENTENCE_END.search(line.text)
    return clearance < _MARGIN_POINTS and brief and not line.text[:1].islower()


def _edge_lines(page: Page, pitch: float) -> Iterator[Line]:
    """Yield the lines at the top and foot of a page that stand apart from its body."""
    upwards = sorted(page.lines, key=lambda line: line.bottom)
    # In double-spaced text, a head is no further off than any other line.
    yield from (line for line in upwards if _in_margin(line, page))
    for inwards in (upwards[: _EDGE_LINES + 1], upwards[::-1][: _EDGE_LINES + 1]):
        for count, (line, inner) in enumerate(pairwise(inwards), 1):
            if abs(line.bottom - inner.bottom) > _PARAGRAPH_GAP * pitch:
                yield from inwards[:count]
                break


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    worded = [line for line in lines if not line.text.isdecimal()]
    left = min((line.left for line in worded), default=0.0)
    right = max((line.right for line in worded), default=0.0)
    return [
        line
        for line in lines
        if not line.text.isdecimal() or (line.right > left and line.left < right)
    ]


def _start_of_footnotes(lines: list[Line], size: float) -> int:
    start = len(lines)
    for at in range(len(lines) - 1, 0, -1):
        if lines[at].size > (1 - _OTHER_SIZE) * size:
            break
        if _FOOTNOTE_MARK.match(lines[at].text):
            start = at
    return start


def _group(lines: list[Line], pitch: float) -> Iterator[list[Line]]:
    start = 0
    for at in range(1, len(lines) + 1):
        above = lines[at - 1]
        nearby = lines[max(at - _NEARBY_LINES, 0) : at + _NEARBY_LINES]
        in_column = [line.right for line in nearby if abs(line.left - above.left) < _WIDEST_INDENT]
        room = max(in_column, default=above.right) - above.right
        if at == len(lines) or _begins_paragraph(above, lines[at], pitch, room):
            yield lines[start:at]
            start = at


def _begins_paragraph(above: Line, line: Line, pitch: float, room: float) -> bool:
    """Decide from the two lines, and from the `room` that the upper one leaves unused."""
    step = above.bottom - line.bottom
    if line.monospaced != above.monospaced:
        return True
    if line.text[:1].islower() and not _SENTENCE_END.search(above.text):
        return above.size > _HEADING_SIZE * line.size
    if abs(line.size - above.size) > _OTHER_SIZE * above.size:
        return True
    if step > _PARAGRAPH_GAP * max(pitch, above.size):
        return True
    letter = (line.right - line.left) / max(len(line.text), 1)
    would_have_fitted = room > letter * (len(line.text.partition(" ")[0]) + 4)
    if _SENTENCE_END.search(above.text):
        indented = line.size / 2 < line.indent - above.indent < _WIDEST_INDENT
        return would_have_fitted or indented or bool(_ITEM.match(line.text))
    return would_have_fitted and (room > above.right - above.left or bool(_ITEM.match(line.text)))


def _paragraph(lines: list[Line], joiner: LineJoiner, footnote: bool) -> Paragraph:
    text = joiner.join([line.text for line in lines])
    kind: Kind = "item" if _ITEM.match(text) else "prose"
    if lines[0].monospaced:
        kind = "monospaced"
    if footnote and (mark := _FOOTNOTE_MARK.match(text)):
        text = text[mark.end() :]
    indent = min(line.indent for line in lines)
    return Paragraph(text, kind, indent if indent < _WIDEST_INDENT else 0.0, footnote)
