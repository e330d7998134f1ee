"""Labelled data, from whatever files hold it."""

import json
from collections.abc import Iterable
from pathlib import Path

import pyarrow.parquet as pq

from whowrote.dataset import Dataset, Example

_NAMES = ("id", "group", "domain", "generator", "attack")


def read_labelled(
    paths: Iterable[str | Path],
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    default_label: str | None = None,
) -> Dataset:
    """Read Parquet files, or folders of them."""
    examples, credits = [], {}
    for path in map(Path, paths):
        for folder in path.resolve().parents[1], path.resolve().parent, path:
            if (listing := folder / "sources.json").is_file():
                credits.update(json.loads(listing.read_text("utf-8")))
        for file in sorted(path.glob("*.parquet")) if path.is_dir() else [path]:
            examples += [
                Example(
                    row[text_column or "text"],
                    row.get(label_column or "label") or default_label,
                    row.get("machine_spans") or (),
                    row.get("sentences") or None,
                    source=row.get("source") or file.stem,
                    non_native=bool(row.get("non_native")),
                    **{name: row.get(name) or "" for name in _NAMES},
                )
                for row in pq.read_table(file).to_pylist()
            ]
    used = {example.source for example in examples}
    return Dataset(examples, {name: credits[name] for name in sorted(used & credits.keys())})
