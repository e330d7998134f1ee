"""`train`, `evaluate` and `calibrate` as whole processes, on samples of the corpus."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow.parquet as pq

from benchmarks.harness import CORPUS, WHOWROTE, Row, models, process

MOST_TEXTS = {"fast": 17_000, "default": 600, "deep": 60}
FEWEST_TEXTS = 50


def run(quick: bool) -> Iterator[Row]:
    corpus = pq.read_table(CORPUS / "dev")
    order = np.random.default_rng(0).permutation(len(corpus))
    with TemporaryDirectory() as name:
        data, folder = Path(name, "sample.parquet"), Path(name, "model")
        for model in models():
            most = MOST_TEXTS.get(model, 60) // (10 if quick else 1)
            for count in (n for n in (most // 100, most // 10, most) if n >= FEWEST_TEXTS):
                pq.write_table(corpus.take(order[:count]), data)
                for command, *options in (
                    ("train", "--recipe", model, "-o", folder),
                    ("evaluate", "--model", model),
                    ("calibrate", "--model", model, "-o", folder),
                ):
                    seconds, peak = process(*WHOWROTE, command, data, *options)
                    yield Row(f"{command}, {model}", f"{count:,} texts", seconds, "s", peak)
