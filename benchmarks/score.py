"""`whowrote score` as a whole process, beside zippy's zlib engine on texts of the same kind."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from zippy.zippy import CompressionEngine, Zippy

from benchmarks.harness import WHOWROTE, Row, count_words, models, process, seconds, texts
from whowrote.tables.files import write_table
from whowrote.tables.rows import Rows

# Words in the largest of the three files of many texts, and in the longest single text.
LARGEST = {"fast": (50_000_000, 1_000_000), "default": (500_000, 100_000), "deep": (10_000, 10_000)}
FORMATS = ("csv", "parquet", "jsonl.gz", "jsonl.zst")
PEER_WORDS = 100_000
CORPUS_WORDS, CORPUS_SHARDS = 100_000_000, 20


@cache
def zippy_rate(one_text: bool) -> tuple[str, float]:
    """Return zippy's words per second by its quickest call, with its start-up left out.

    That is one compression for a short text, and its own pool of processes for a long one.
    """
    sample = texts(PEER_WORDS)
    documents = ["\n\n".join(sample)] if one_text else sample
    peer = Zippy(CompressionEngine.ZLIB)
    score = peer.run_on_text_chunked if one_text else peer.detector.score_text
    elapsed = seconds(lambda: [score(text) for text in documents])
    return "zippy zlib", count_words(sample) / elapsed


def write_texts(path: Path, sample: list[str]) -> None:
    parts = (range(first, min(first + 1000, len(sample))) for first in range(0, len(sample), 1000))
    write_table(
        path, (Rows.of({"id": [*part], "text": sample[part[0] : part.stop]}) for part in parts)
    )


def timed(model: str, words: int, suffix: str = "jsonl", *, one_text: bool = False) -> Row:
    sample = texts(words)
    with TemporaryDirectory() as folder:
        source, target = Path(folder, f"in.{suffix}"), Path(folder, f"out.{suffix}")
        write_texts(source, ["\n\n".join(sample)] if one_text else sample)
        command = (*WHOWROTE, "score", source, "-o", target, "--model", model)
        runs = [process(*command) for _ in range(3 if model == "fast" and words < 10**7 else 1)]
    elapsed, peak = sorted(runs)[len(runs) // 2]
    what = f"score, {model}, {suffix}, {'one text' if one_text else 'many texts'}"
    rate = count_words(sample) / elapsed
    return Row(what, f"{words:,} words", rate, "words/s", peak, zippy_rate(one_text))


def corpus(words: int) -> Iterator[Row]:
    """Time a folder of shards on each engine. Ray's memory is spread over many processes."""
    sample = texts(words)
    with TemporaryDirectory() as folder:
        shards = Path(folder, "shards")
        for number in range(CORPUS_SHARDS):
            write_texts(shards / f"{number}.jsonl.zst", sample[number::CORPUS_SHARDS])
        for engine in ("local", "ray"):
            options = "-o", Path(folder, engine), "--model", "fast", "--engine", engine
            elapsed, peak = process(*WHOWROTE, "score", shards, *options)
            what = f"score, fast, {CORPUS_SHARDS} jsonl.zst shards, {engine} engine"
            rate, memory = count_words(sample) / elapsed, peak if engine == "local" else None
            yield Row(what, f"{words:,} words", rate, "words/s", memory, zippy_rate(False))


def run(quick: bool) -> Iterator[Row]:
    shrink = 10 if quick else 1
    for model in models():
        timed(model, 100)  # compiles the loops, which happens once per installation
        many, single = (words // shrink for words in LARGEST.get(model, LARGEST["default"]))
        yield from (timed(model, many // step) for step in (100, 10, 1))
        yield from (timed(model, single // step, one_text=True) for step in (100, 10, 1))
        if model == "fast":
            yield from (timed(model, many // 10, suffix) for suffix in FORMATS)
            yield from corpus(CORPUS_WORDS // shrink)
