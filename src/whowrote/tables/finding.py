"""Turns the files, folders and glob patterns that a user names into files."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path

from whowrote.tables.files import table_format

# What corpora keep beside their shards.
_METADATA = ("sources.json", "dataset_info.json", "dataset_infos.json", "state.json")


def expand(patterns: Iterable[str | Path]) -> list[Path]:
    """Replace each pattern by its matches, in order; a name that matches nothing stays."""
    paths: list[Path] = []
    for pattern in map(str, patterns):
        found = [] if os.path.lexists(pattern) else glob.glob(pattern, recursive=True)  # noqa: PTH207
        paths += map(Path, sorted(found) or [pattern])
    return paths


def is_listed(path: Path) -> bool:
    """Whether a folder's entry is data, and not a hidden, lock or metadata file."""
    return not path.name.startswith((".", "_", "~$")) and path.name not in _METADATA


def tables_in(folder: Path) -> list[Path]:
    """Return the tables below a folder."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if table_format(path)
        and path.is_file()
        and all(is_listed(Path(part)) for part in path.relative_to(folder).parts)
    ]
