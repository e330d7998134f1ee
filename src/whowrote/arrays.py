"""Array types, and sums over the consecutive segments that a columnar batch is made of."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Columns = dict[str, Array]
# Odd numbers with well-spread bits, for combining 64-bit hashes by multiplication.
MIXERS = np.array(
    [0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93, 0xA0761D6478BD642F], np.uint64
)
_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile a loop once per machine; it releases the GIL, so threads use every core."""
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def bounds_of(lengths: Iterable[int] | Array) -> Array:
    """Return `bounds` such that segment i is `bounds[i]:bounds[i + 1]`."""
    counts = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def owners(bounds: Array) -> Array:
    """Return the segment number of each element."""
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))


def segment_sums(values: Array, bounds: Array) -> Array:
    """Sum each segment alone, so that no rounding error passes from one to the next."""
    return np.bincount(owners(bounds), values, len(bounds) - 1).astype(np.float64)


def segment_means(values: Array, weights: Array, bounds: Array) -> Array:
    """Return each segment's weighted mean, and 0 for one without weight."""
    return segment_sums(values * weights, bounds) / np.maximum(segment_sums(weights, bounds), 1e-12)


def segment_elements(bounds: Array, segments: Array) -> Array:
    """Return the element numbers of the chosen segments, in their order."""
    lengths = np.diff(bounds)[segments]
    chosen = bounds_of(lengths)
    return np.arange(chosen[-1]) + np.repeat(bounds[segments] - chosen[:-1], lengths)


def sigmoid(logits: Array) -> Array:
    """Turn log-odds into probabilities."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def logit(probabilities: Array) -> Array:
    """Turn probabilities into log-odds, finite at 0 and 1."""
    inside = np.clip(probabilities, 1e-6, 1 - 1e-6)
    return np.log(inside / (1 - inside))
