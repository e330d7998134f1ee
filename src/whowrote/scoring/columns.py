"""The batch function: texts in, result columns out. Every engine calls it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from whowrote.reading.limits import CHARACTERS
from whowrote.result import SCALAR_FIELDS
from whowrote.tables.rows import Row, chunked
from whowrote.tables.texts import Passage, passage
from whowrote.text.batch import Batch

if TYPE_CHECKING:
    from whowrote.detector import Detector

Scores = dict[str, list[Any]]
VERDICT, ERROR, SOURCE = "whowrote_verdict", "whowrote_error", "whowrote_source"
SENTENCE_LABELS = "sentence_labels"
_TYPES = {"verdict": "string", "reason": "string", "words": "int64"}
COLUMN_TYPES = {f"whowrote_{name}": _TYPES.get(name, "double") for name in SCALAR_FIELDS} | {
    ERROR: "string"
}


def score_texts(detector: "Detector", texts: Iterable[Any]) -> Scores:
    """Return the columns that `whowrote score` adds, as lists with an item for each text.

    A missing value is judged as an empty text, and `whowrote_error` says so.
    """
    found = (passage(cell, number) for number, cell in enumerate(texts, 1))
    scores: Scores = {name: [] for name in COLUMN_TYPES}
    for rows in chunked(Row(0, {"passage": one}, len(one.text)) for one in found):
        for name, column in score_passages(detector, rows.column("passage")).items():
            scores[name] += column
    return scores


def score_passages(
    detector: "Detector",
    passages: Sequence[Passage],
    domains: Sequence[str] | None = None,
    *,
    sentence_labels: bool = False,
) -> Scores:
    """Judge one chunk. `sentence_labels` adds the plain two-way decision on each sentence."""
    too_long = Passage("", fault=f"The text is past the limit of {CHARACTERS}.")
    passages = [one if len(one.text) <= CHARACTERS.most else too_long for one in passages]
    batch = Batch(
        [one.text for one in passages],
        splits=[one.sentences for one in passages],
        domains=domains,
        ignore=detector.ignore,
    )
    decisions = detector.judge(batch)
    scores = {
        f"whowrote_{name}": [
            value if value == value else None for value in decisions.scalars[name].tolist()
        ]
        for name in SCALAR_FIELDS
    }
    scores[ERROR] = [one.fault for one in passages]
    if sentence_labels:
        labels = ["machine" if value >= 0.5 else "human" for value in decisions.probability]
        bounds = batch.sentences.bounds.tolist()
        scores[SENTENCE_LABELS] = [labels[first:last] for first, last in pairwise(bounds)]
    return scores
