"""`Detector.check_many` with the model loaded, beside a peer on the same kind of text."""

from collections.abc import Iterator
from functools import cache, partial

from benchmarks import peers
from benchmarks.harness import Row, count_words, models, seconds, texts
from whowrote import Detector

LARGEST = {"fast": 5_000_000, "default": 100_000, "deep": 5000}
PEERS = {"zippy zlib": (peers.zippy, 50_000), "RoBERTa": (peers.roberta, 10_000)}


@cache
def peer_rate(name: str) -> tuple[str, float]:
    """Return a peer's words per second; RoBERTa is credited with the words that it cuts off."""
    load, words = PEERS[name]
    score, sample = load(), texts(words)
    score(sample[:1])
    return name, count_words(sample) / seconds(lambda: score(sample))


def run(quick: bool) -> Iterator[Row]:
    for model in models():
        detector = Detector.load(model)
        detector.check_many(texts(1))
        largest = LARGEST.get(model, 5000) // (10 if quick else 1)
        for joined in (False, True):
            for words in (largest // 100, largest // 10, largest):
                sample = ["\n\n".join(texts(words))] if joined else texts(words)
                rate = count_words(sample) / seconds(partial(detector.check_many, sample))
                yield Row(
                    f"check_many, {model}, {'one text' if joined else 'many texts'}",
                    f"{count_words(sample):,} words",
                    rate,
                    "words/s",
                    peer=peer_rate("zippy zlib" if model == "fast" else "RoBERTa"),
                )
