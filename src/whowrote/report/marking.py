"""Cuts a result's text into the stretches that are shown differently."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from whowrote.result import Result, Sentence

Mark = Literal["flagged", "plain", "unjudged"]
_MAP_BARS = 160


class Stretch(NamedTuple):
    """A sentence with its number, or the space between two, which has none."""

    text: str
    mark: Mark
    number: int | None


class Bar(NamedTuple):
    """Part of the map: where it lies, as shares of the text, and its first sentence."""

    start: float
    width: float
    probability: float
    mark: Mark
    number: int


def _mark(sentence: Sentence) -> Mark:
    return "flagged" if sentence.flagged else "plain" if sentence.judged else "unjudged"


def stretches(result: Result) -> Iterator[Stretch]:
    """Yield every character of the text exactly once."""
    at, previous = 0, None
    for number, sentence in enumerate(result.sentences):
        start, mark = max(sentence.start, at), _mark(sentence)
        if start > at:
            yield Stretch(result.text[at:start], mark if mark == previous else "plain", None)
        at, previous = max(sentence.end, start), mark
        yield Stretch(result.text[start:at], mark, number)
    if at < len(result.text):
        yield Stretch(result.text[at:], "plain", None)


def bars(result: Result) -> Iterator[Bar]:
    """Map the document, joining neighbours of one kind where they are too narrow to see."""
    sentences, size, first = result.sentences, len(result.text), 0
    for last, sentence in enumerate(sentences, 1):
        following = sentences[last] if last < len(sentences) else None
        start = sentences[first].start if first else 0
        width = ((following.start if following else size) - start) / size
        if not following or _mark(following) != _mark(sentence) or width >= 1 / _MAP_BARS:
            mean = sum(each.probability for each in sentences[first:last]) / (last - first)
            yield Bar(start / size, width, mean, _mark(sentence), first)
            first = last
