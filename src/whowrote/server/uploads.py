"""Reads uploaded files in worker processes, which a slow or harmful file can only take alone."""

import anyio
import anyio.to_process

from whowrote.reading.documents import Document, Failure, Reading, read_bytes
from whowrote.server import limits

File = tuple[str, bytes]


async def read_uploads(files: list[File]) -> list[Reading]:
    """Return what is in each file, or raise `TooLargeError` if together they hold too much."""
    readings: list[Reading] = []
    for name, data in files:
        readings += await _read_apart(name, data)
        _enforce_limits(readings)
    return readings


async def _read_apart(name: str, data: bytes) -> list[Reading]:
    try:
        with anyio.fail_after(limits.READING_SECONDS):
            # Admission has limited the workers already; waiting here would be a queue.
            alone = anyio.CapacityLimiter(1)
            return await anyio.to_process.run_sync(
                _read, name, data, cancellable=True, limiter=alone
            )
    except TimeoutError:
        cause = f"This file took over {limits.READING_SECONDS} s to read. Split it into parts."
        return [Failure(name, cause, too_large=True)]
    except anyio.BrokenWorkerProcess:
        return [Failure(name, "Reading this file crashed the reader. Save a new copy.")]


def _read(name: str, data: bytes) -> list[Reading]:
    readings = []
    for reading in read_bytes(data, name):
        readings.append(reading)
        _enforce_limits(readings)
    return readings


def _enforce_limits(readings: list[Reading]) -> None:
    limits.DOCUMENTS.enforce(len(readings))
    limits.CHARACTERS.enforce(sum(len(r.text) for r in readings if isinstance(r, Document)))
