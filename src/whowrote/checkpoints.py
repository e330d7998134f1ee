"""Where a long training run keeps its unfinished work."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_folder: ContextVar[Path | None] = ContextVar("checkpoints", default=None)


@contextmanager
def kept_in(folder: Path) -> Iterator[None]:
    """Make the training inside this block save its progress to `folder`, and resume from it."""
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


def path_for(job: object) -> Path | None:
    """Return the file for a job, which is described by anything that JSON can hold."""
    folder = _folder.get()
    if folder is None:
        return None
    return folder / hashlib.sha256(json.dumps(job).encode()).hexdigest()[:16]
