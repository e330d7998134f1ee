"""Spreads a kernel's rows over the cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import joblib
import numpy as np

from whowrote.arrays import Array


def in_threads(work: Callable[[Any], Array], rows: Sequence[Any] | Array, size: int) -> Array:
    """Apply `work`, which should release the GIL, to `size` rows at a time."""
    if len(rows) <= size:
        return work(rows)
    chunks = (rows[at : at + size] for at in range(0, len(rows), size))
    with ThreadPoolExecutor(joblib.cpu_count()) as pool:
        return np.concatenate(list(pool.map(work, chunks)))
