"""Builds a result's sentences and evidence when they are first asked for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from whowrote.arrays import Array
from whowrote.decisions import Decisions
from whowrote.evidence import Explainer
from whowrote.model import Model
from whowrote.result import Evidence, Sentence
from whowrote.text.batch import Batch

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")


@dataclass
class DocumentDetails:
    """One document's share of a batch's decisions; it keeps none of the batch's token arrays."""

    model: Model
    alone: Batch  # this document only, with nothing computed yet
    decisions: Decisions
    row: int
    own: slice
    spans: Array
    judged: Array

    def sentences(self) -> list[Sentence]:
        columns = self.decisions.probability, self.decisions.flagged, self.judged
        rows = list(zip(*(column[self.own].tolist() for column in columns), strict=True))
        return [Sentence(start, end, *rows[number]) for number, start, end in self._pieces()]

    def evidence(self) -> Evidence:
        first, last = (self.decisions.best[self.row] - self.own.start).tolist()
        score = float(self.decisions.scalars["score"][self.row])
        return self._explainer.passage(first, last, self.decisions.words[self.own], score)

    def sentence_evidence(self) -> list[Evidence]:
        explained = self._explainer.sentences()
        return [explained[number] for number, _, _ in self._pieces()]

    @cached_property
    def _explainer(self) -> Explainer:
        columns = self.decisions.columns if self.own.stop > self.own.start else {}
        return Explainer(self.model, self.alone, {n: c[self.own] for n, c in columns.items()})

    def _pieces(self) -> Iterator[tuple[int, int, int]]:
        """Yield (sentence, start, end). A heading is scored with what follows, but shown apart."""
        text, given = self.alone.texts[0], self.alone.splits[0]
        for number, (start, end) in enumerate(self.spans[self.own].tolist()):
            if given or text.find("\n", start, end) < 0:
                yield number, start, end
                continue
            for paragraph in _PARAGRAPH_BREAK.split(text[start:end]):
                if piece := paragraph.strip():
                    start = text.index(piece, start)
                    yield number, start, start + len(piece)
                    start += len(piece)
