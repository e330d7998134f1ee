"""Labelled texts, for training and evaluation."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from whowrote.arrays import Array
from whowrote.errors import InputError
from whowrote.text.batch import Batch

if TYPE_CHECKING:
    from whowrote.text.sentences import Span

WHOLLY_MACHINE = ("machine", "polished")
PARTLY_MACHINE = ("mixed", "edited")
LABELS = ("human", *WHOLLY_MACHINE, *PARTLY_MACHINE)


@dataclass(frozen=True, slots=True)
class Example:
    """One labelled text. Whatever is unknown is empty."""

    text: str
    label: str
    machine_spans: Sequence["Span"] = ()  # for partly machine labels
    sentences: Sequence["Span"] | None = None  # the source's own split
    id: str = ""
    source: str = ""
    group: str = ""  # texts that must stay in one fold
    domain: str = ""
    generator: str = ""
    attack: str = ""
    non_native: bool = False
    synthetic: bool = False  # spliced from other examples, and so no use for calibration

    def __post_init__(self) -> None:
        if self.label not in LABELS:
            raise InputError(f"Unknown label {self.label!r}. Use one of: {', '.join(LABELS)}.")


class Dataset:
    """Examples, with their batch and a label for each sentence.

    `credits` gives a source's `credit` and `licence` by its name, for the model card.
    """

    def __init__(
        self, examples: Iterable[Example], credits: dict[str, dict[str, str]] | None = None
    ) -> None:
        self.examples = list(examples)
        self.credits = credits or {}
        self.batch = Batch(
            [example.text for example in self.examples],
            splits=[example.sentences for example in self.examples],
            domains=[example.domain for example in self.examples],
        )

    def __len__(self) -> int:
        return len(self.examples)

    def subset(self, rows: Sequence[int] | Array) -> "Dataset":
        """Return the examples with these numbers."""
        part = Dataset([self.examples[row] for row in rows], self.credits)
        part.batch = self.batch.subset(rows)
        return part

    def column(self, field: str) -> Array:
        """Return one scalar field of every example."""
        return np.array([getattr(example, field) for example in self.examples])

    def fingerprint(self) -> str:
        """Return a hash of the texts and their labels."""
        digest = hashlib.sha256()
        for example in self.examples:
            digest.update(ascii((example.text, example.label, example.machine_spans)).encode())
        return digest.hexdigest()

    @cached_property
    def groups(self) -> Array:
        """A number for each example's group; one with no group shares it with equal texts."""
        numbers: dict[str, int] = {}
        names = (example.group or example.text for example in self.examples)
        return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)

    @cached_property
    def sentence_labels(self) -> Array:
        """Whether a machine wrote most of each sentence."""
        bounds = self.batch.sentences.bounds
        labels = np.isin(self.column("label"), WHOLLY_MACHINE)[self.batch.document_of]
        for row, example in enumerate(self.examples):
            if example.label in PARTLY_MACHINE:
                spans = self.batch.spans[bounds[row] : bounds[row + 1]]
                covered = np.zeros(len(spans))
                for start, end in example.machine_spans:
                    covered += np.diff(spans.clip(start, max(start, end)))[:, 0]
                labels[bounds[row] : bounds[row + 1]] = 2 * covered > np.diff(spans)[:, 0]
        return labels
