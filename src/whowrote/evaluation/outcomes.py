"""What a model said of labelled texts, beside the truth."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

import numpy as np

from whowrote.arrays import Array, Columns, segment_sums
from whowrote.dataset import Dataset
from whowrote.detector import Detector
from whowrote.progress import track
from whowrote.result import FLAGGED
from whowrote.tables.rows import CHUNK_CHARACTERS

_DESCRIPTIONS = ("label", "source", "domain", "generator", "attack", "non_native")


@dataclass(frozen=True)
class Trials:
    """Documents or sentences, an item each."""

    machine: Array  # the truth
    probability: Array  # gives the plain two-way decision
    score: Array  # gives the ranking
    flagged: Array  # by the verdict
    document: Array

    def __len__(self) -> int:
        return len(self.machine)

    def of(self, chosen: Array) -> "Trials":
        """Return those that belong to the documents that a mask marks."""
        kept = chosen[self.document]
        return Trials(*(getattr(self, field.name)[kept] for field in fields(self)))


@dataclass(frozen=True)
class Outcomes:
    """`about` has each document's labels, verdict, length in words and group."""

    about: Columns
    documents: Trials
    sentences: Trials


def judge_all(runs: Iterable[tuple[Detector, Dataset]]) -> Outcomes:
    """Judge each data set with its detector, and pool the outcomes."""
    documents: list[Columns] = []
    sentences: list[Columns] = []
    groups = 0
    for detector, data in runs:
        chunk = np.cumsum([len(text) for text in data.batch.texts]) // CHUNK_CHARACTERS
        chunks = np.split(np.arange(len(data)), np.flatnonzero(np.diff(chunk)) + 1)
        for rows in track(chunks, "Judging"):
            of_documents, of_sentences = _judge(detector, data.subset(rows))
            documents.append(of_documents | {"group": groups + data.groups[rows]})
            sentences.append(of_sentences)
        groups += data.groups.max() + 1
    about, each = (
        {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        for parts in (documents, sentences)
    )
    numbers = np.arange(len(about["label"]))
    flagged, probability = np.isin(about["verdict"], FLAGGED), each["probability"]
    owner = np.repeat(numbers, about["sentences"])
    return Outcomes(
        about,
        Trials(about["label"] != "human", about["probability"], about["score"], flagged, numbers),
        Trials(each["machine"], probability, probability, each["flagged"], owner),
    )


def _judge(detector: Detector, data: Dataset) -> tuple[Columns, Columns]:
    decisions, bounds = detector.judge(data.batch), data.batch.sentences.bounds
    documents = decisions.scalars | {name: data.column(name) for name in _DESCRIPTIONS}
    documents |= {"length": segment_sums(data.batch.words, bounds), "sentences": np.diff(bounds)}
    return documents, {
        "machine": data.sentence_labels,
        "probability": decisions.probability,
        "flagged": decisions.flagged,
    }
