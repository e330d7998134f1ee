"""Many documents in columns, with annotations computed on first use and kept."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from whowrote.arrays import Array, owners
from whowrote.text.asides import find_asides
from whowrote.text.cleaning import Cleaned, clean
from whowrote.text.screening import Screening, screen
from whowrote.text.sentences import Sentences, Span, split
from whowrote.text.tokens import Tokens, tokenize

_Value = TypeVar("_Value")


class Batch:
    """Documents to judge or learn from.

    `splits` fixes a document's sentences, `domains` names its genre ("" if unknown), and
    `ignore` is a template whose wording is left unjudged.
    """

    def __init__(
        self,
        texts: Iterable[str],
        *,
        splits: Sequence[Sequence[Span] | None] | None = None,
        domains: Sequence[str] | None = None,
        ignore: str = "",
    ) -> None:
        self.texts = list(texts)
        self.splits = splits or [None] * len(self.texts)
        self.domains = domains or [""] * len(self.texts)
        self.ignore = ignore
        self._notes: dict[str, dict[str, Any]] = {}

    def __len__(self) -> int:
        return len(self.texts)

    def subset(self, rows: Sequence[int] | Array) -> "Batch":
        """Return some of the documents; what `annotate` has kept is shared with them."""
        part = Batch(
            [self.texts[row] for row in rows],
            splits=[self.splits[row] for row in rows],
            domains=[self.domains[row] for row in rows],
            ignore=self.ignore,
        )
        part._notes = self._notes
        return part

    def annotate(
        self, name: str, texts: Sequence[str], compute: Callable[[list[str]], Iterable[_Value]]
    ) -> list[_Value]:
        """Return a costly annotation of each text, computing it once across members and folds."""
        known = self._notes.setdefault(name, {})
        if missing := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(missing, compute(missing), strict=True))
        return [known[text] for text in texts]

    @cached_property
    def cleaned(self) -> Cleaned:
        return clean(self.texts)

    @cached_property
    def tokens(self) -> Tokens:
        return tokenize(self.cleaned)

    @cached_property
    def _asides(self) -> Array:
        return find_asides(self.texts, self.cleaned, self.tokens, self.ignore)

    @cached_property
    def sentences(self) -> Sentences:
        return split(self.cleaned, self.tokens, self._asides, self.splits)

    @cached_property
    def screening(self) -> Screening:
        return screen(self.cleaned, self.tokens, self.sentences, self._asides)

    @property
    def words(self) -> Array:
        """The number of words in each sentence."""
        return self.screening.words

    @cached_property
    def document_of(self) -> Array:
        """The document of each sentence."""
        return owners(self.sentences.bounds)

    @cached_property
    def clean_texts(self) -> list[str]:
        """Each document's cleaned text."""
        return [self.cleaned.decode(*span) for span in pairwise(self.cleaned.bounds.tolist())]

    @cached_property
    def clean_spans(self) -> Array:
        """Each sentence's start and end in `cleaned`; (0, 0) for one without tokens."""
        first, last = self.sentences.tokens[:-1], self.sentences.tokens[1:]
        spans, filled = np.zeros((len(first), 2), np.int64), last > first
        spans[filled, 0] = self.tokens.start[first[filled]]
        spans[filled, 1] = self.tokens.end[last[filled] - 1]
        return spans

    @cached_property
    def sentence_texts(self) -> list[str]:
        """Each sentence's cleaned text."""
        return [self.cleaned.decode(start, end) for start, end in self.clean_spans.tolist()]

    @cached_property
    def spans(self) -> Array:
        """Each sentence's start and end in its original text."""
        spans = np.zeros_like(self.clean_spans)
        filled = self.clean_spans[:, 1] > 0
        spans[filled] = self.cleaned.origin[self.clean_spans[filled] - [0, 1]] + [0, 1]
        for first, given in zip(self.sentences.bounds, self.splits, strict=False):
            if given:
                spans[first : first + len(given)] = given
        return spans
