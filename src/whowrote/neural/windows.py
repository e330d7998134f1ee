"""Reads a document of any length through a network's fixed window."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from tokenizers import Tokenizer

from whowrote.arrays import Array
from whowrote.progress import track
from whowrote.text.batch import Batch

_SENTENCES_AT_ONCE = 2000


def encode(tokenizer: Tokenizer, sentences: Sequence[str]) -> tuple[Array, Array]:
    """Return the token ids of the sentences as one text, and each token's sentence."""
    spaced = [f" {text}" if number and text else text for number, text in enumerate(sentences)]
    ids = [
        np.array(encoding.ids, np.int64)
        for start in range(0, len(spaced), _SENTENCES_AT_ONCE)
        for encoding in tokenizer.encode_batch_fast(
            spaced[start : start + _SENTENCES_AT_ONCE], add_special_tokens=False
        )
    ]
    return np.concatenate(ids), np.repeat(np.arange(len(ids)), [len(part) for part in ids])


def windows(count: int, size: int, overlap: int) -> Iterator[tuple[slice, slice]]:
    """Cover `count` tokens with windows of like length: yield what each reads, and answers for."""
    number = max(-(-(count - overlap) // (size - overlap)), 1) if count else 0
    starts = [(count - overlap) * n // number for n in range(number)]
    ends = [start + overlap for start in starts[1:]] + [count]
    edges = [0, *(start + overlap // 2 for start in starts[1:]), count]
    for n in range(number):
        yield slice(starts[n], ends[n]), slice(edges[n], edges[n + 1])


@dataclass(frozen=True)
class Reader:
    """`read` gives `width` figures for each token of a window of at most `size` tokens."""

    tokenizer: Tokenizer
    read: Callable[[Array], Array]
    size: int
    overlap: int
    width: int
    workers: int | None = None  # one for each core

    def sentence_means(self, batch: Batch, name: str) -> Array:
        """Return each sentence's mean figures, which the batch keeps under `name`."""
        lines, bounds = batch.sentence_texts, batch.sentences.bounds.tolist()
        documents = ["\n".join(lines[a:b]) for a, b in pairwise(bounds) if a < b]
        means = batch.annotate(name, documents, self._read_documents)
        return np.concatenate([np.zeros((0, self.width), np.float32), *means])

    def _read_documents(self, documents: list[str]) -> list[Array]:
        encoded = [encode(self.tokenizer, document.split("\n")) for document in documents]
        means = [np.zeros((text.count("\n") + 1, self.width), np.float32) for text in documents]
        tasks = [
            (number, *window)
            for number, (ids, _) in enumerate(encoded)
            for window in windows(len(ids), self.size, self.overlap)
        ]

        def sums(task: tuple[int, slice, slice]) -> tuple[Array, Array]:
            number, seen, kept = task
            ids, sentence_of = encoded[number]
            figures = self.read(ids[seen])[kept.start - seen.start : kept.stop - seen.start]
            present, firsts = np.unique(sentence_of[kept], return_index=True)
            return present, np.add.reduceat(figures, firsts)

        with ThreadPoolExecutor(self.workers or os.cpu_count()) as pool:
            done = zip(track(tasks, "Reading"), pool.map(sums, tasks), strict=True)
            for (number, _, _), (present, part) in done:
                means[number][present] += part
        for rows, (_, sentence_of) in zip(means, encoded, strict=True):
            rows /= np.maximum(np.bincount(sentence_of, minlength=len(rows)), 1)[:, None]
        return means
