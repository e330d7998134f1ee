"""The linguistic features, with and without the parser."""

import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import CORPUS, Row, count_words, seconds, texts
from whowrote.estimators import LinguisticFeatures
from whowrote.features.parsing import MODEL
from whowrote.text.batch import Batch

LEXICONS = Path(os.environ.get("WHOWROTE_LEXICONS", CORPUS.parent / "lexicons"))


def _fitted(families: str) -> LinguisticFeatures:
    folder = str(LEXICONS) if LEXICONS.is_dir() else None
    return LinguisticFeatures(families, folder).fit(texts(100_000, "train"))


def run(quick: bool) -> Iterator[Row]:
    plain = _fitted("counts,frequency,vocabulary,stems")
    for size in (200_000,) if quick else (200_000, 2_000_000):
        sample = texts(size)
        rate = count_words(sample) / seconds(lambda: plain.transform(sample))  # noqa: B023
        yield Row("features without the parser", f"{size:,} words", rate, "words/s")

    import spacy

    sample = texts(80_000 if quick else 300_000)
    words, parsed, pipeline = (
        count_words(sample),
        _fitted("syntax,lemmas"),
        spacy.load(MODEL, exclude=["ner"]),
    )
    cleaned = Batch(sample).clean_texts
    peer = seconds(lambda: list(pipeline.pipe(cleaned, batch_size=16, n_process=-1)))
    rate = words / seconds(lambda: parsed.transform(sample))
    peers = "spaCy on all cores", words / peer
    yield Row("features with the parser", f"{words:,} words", rate, "words/s", peer=peers)
