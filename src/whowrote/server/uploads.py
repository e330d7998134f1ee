"""Reads uploaded files in worker processes, which a slow or harmful file can only take alone."""

from typing import TYPE_CHECKING

import anyio
import anyio.to_process

from whowrote.reading.documents import Failure, Reading, read_bytes
from whowrote.server import limits

if TYPE_CHECKING:
    from fastapi import UploadFile  # not at run time: a worker starts sooner without it


async def read_uploads(files: list["UploadFile"]) -> list[Reading]:
    """Return what is in each file, or raise `TooLargeError` if together they hold too much."""
    readings: list[Reading] = []
    for file in files:
        readings += await _read_apart(file.filename or "upload", await file.read())
        limits.enforce_totals(readings)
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
        limits.enforce_totals(readings)
    return readings
