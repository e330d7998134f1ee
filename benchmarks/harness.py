"""What every suite needs: texts, timers, and a row to report."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow.parquet as pq

CORPUS = Path(os.environ.get("WHOWROTE_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))
WHOWROTE = (str(Path(sys.executable).with_name("whowrote")),)
# A process starts with its parent's peak memory, so a bare interpreter does the launching.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


class Row(NamedTuple):
    """One measurement. `peer` names the peer and gives its figure in the same unit."""

    what: str
    size: str
    value: float
    unit: str
    peak_mb: float | None = None
    peer: tuple[str, float] | None = None


def models() -> list[str]:
    """Return the models to time, which `--models` sets."""
    return os.environ.get("WHOWROTE_MODELS", "fast,default,deep").split(",")


@cache
def _shuffled(split: str) -> list[str]:
    texts = pq.read_table(CORPUS / split, columns=["text"])["text"].to_pylist()
    return [texts[number] for number in np.random.default_rng(0).permutation(len(texts))]


def texts(words: int, split: str = "unseen") -> list[str]:
    """Return a seeded random sample of about so many words; it repeats once the split runs out."""
    pool, chosen = _shuffled(split), []
    while words > 0:
        chosen.append(pool[len(chosen) % len(pool)])
        words -= len(chosen[-1].split())
    return chosen


def count_words(sample: Sequence[str]) -> int:
    """Count whitespace-separated words, as every rate here does."""
    return sum(len(text.split()) for text in sample)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """Return the median wall time of a call."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def process(*command: object, env: dict[str, str] | None = None) -> tuple[float, float]:
    """Run a whole process, and return its wall time and its peak memory in MB."""
    done = subprocess.run(
        [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)],
        capture_output=True,
        text=True,
        env=os.environ | (env or {}),
    )
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    elapsed, peak = map(float, done.stdout.split())
    return elapsed, peak / (2**20 if sys.platform == "darwin" else 2**10)
