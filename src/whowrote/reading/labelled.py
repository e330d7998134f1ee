"""Labelled data, from tables and from folders of documents named after their label."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from whowrote.dataset import PARTLY_MACHINE, Dataset, Example
from whowrote.errors import InputError
from whowrote.reading.documents import Document, Failure, read_documents
from whowrote.reading.formats import SUFFIXES, suffix_of
from whowrote.reading.labelled_rows import LABEL_NAMES, examples_of
from whowrote.tables.files import naming, read_table, table_format, table_stem
from whowrote.tables.finding import expand, is_listed
from whowrote.tables.rows import Rows, keyword
from whowrote.tables.streams import check_encoding

_SPLITS = {"train", "dev", "val", "valid", "validation", "test", "unseen"}
_FOLDER_LABELS = {name: label for name, label in LABEL_NAMES.items() if label not in PARTLY_MACHINE}
_LISTED_FAULTS = 5


def read_labelled(
    paths: Iterable[str | Path],
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    default_label: str | None = None,
    encoding: str | None = None,
    on_skip: Callable[[str], None] | None = None,
) -> Dataset:
    """Read tables, folders of tables, and `human/` and `machine/` folders of documents.

    `default_label` is for texts that come without one. A file or row that cannot be used is an
    error, unless `on_skip` is there to be told of it. An unknown label always is.
    """
    check_encoding(encoding)
    reader = _Reader(text_column, label_column, encoding)
    examples: list[Example] = []
    credits: dict[str, dict[str, str]] = {}
    for path in expand(paths):
        examples += reader.read(path, default_label, path.absolute().parent.name)
        credits |= _credits(path)
    faults = reader.faults
    if faults and not (on_skip and examples):
        more = len(faults) - _LISTED_FAULTS
        raise InputError("\n".join(faults[:_LISTED_FAULTS] + [f"And {more:,} more."] * (more > 0)))
    if not examples:
        raise InputError(
            "No labelled texts were found. Give a table with 'text' and 'label' columns, "
            "or a folder that holds human/ and machine/ folders."
        )
    if on_skip:
        for fault in faults:
            on_skip(fault)
    used = sorted({example.source for example in examples} & credits.keys())
    return Dataset(examples, {name: credits[name] for name in used})


@dataclass
class _Reader:
    text_column: str | None
    label_column: str | None
    encoding: str | None
    faults: list[str] = field(default_factory=list)
    _seen: set[Path] = field(default_factory=set)

    def read(self, path: Path, label: str | None, source: str) -> Iterator[Example]:
        if path.resolve() in self._seen:
            return
        self._seen.add(path.resolve())
        if path.is_dir():
            yield from self._folder(path, label, source)
        elif table_format(path) or not label:
            yield from self._table(path, label)
        else:
            yield from self._documents(path, label, source)

    def _folder(self, folder: Path, label: str | None, source: str) -> Iterator[Example]:
        name = folder.resolve().name
        if keyword(name) in _FOLDER_LABELS:
            label = _FOLDER_LABELS[keyword(name)]
        else:
            source = name
        with naming(folder):
            children = sorted(filter(is_listed, folder.iterdir()))
        holders = {child for child in children if child.is_dir() or table_format(child)}
        _refuse_splits(folder, sorted(holders))
        for child in children:
            if child in holders or (label and suffix_of(child.name) in (*SUFFIXES, ".zip")):
                yield from self.read(child, label, source)

    def _table(self, path: Path, label: str | None) -> Iterator[Example]:
        chunks: list[Rows] = []
        try:
            chunks = list(read_table(path, self.text_column, self.encoding))
        except InputError as error:
            self.faults.append(str(error))

        def skip(fault: str) -> None:
            self.faults.append(f"{path}: {fault[:200]}")

        with naming(path):
            for rows in chunks:
                yield from examples_of(
                    rows, table_stem(path), self.text_column, self.label_column, label, skip
                )

    def _documents(self, path: Path, label: str, source: str) -> Iterator[Example]:
        for reading in read_documents([path]):
            if isinstance(reading, Document):
                yield Example(reading.text, label, id=reading.source, source=source)
            elif isinstance(reading, Failure):
                self.faults.append(f"{reading.source}: {reading.error}")


def _refuse_splits(folder: Path, children: list[Path]) -> None:
    """Training on a whole corpus would spoil every later figure on its held-out parts."""
    splits = {
        word: child
        for child in children
        for word in re.findall("[a-z]+", child.name.lower())
        if word in _SPLITS
    }
    if len({*splits.values()}) > 1:
        raise InputError(
            f"{folder} holds several splits ({', '.join(splits)}). "
            f"Name the ones that you mean, such as {splits.get('train', min(splits.values()))}."
        )


def _credits(path: Path) -> dict[str, dict[str, str]]:
    """Return each source's credit and licence from the nearest `sources.json`."""
    path = path.absolute()
    for listing in (folder / "sources.json" for folder in [path, *path.parents][:3]):
        if listing.is_file():
            try:
                return {
                    name: {key: str(entry.get(key) or "") for key in ("credit", "licence")}
                    for name, entry in json.loads(listing.read_bytes()).items()
                }
            except (ValueError, AttributeError) as error:
                raise InputError(
                    f"{listing}: must be a JSON object that gives each source's "
                    "'credit' and 'licence'."
                ) from error
    return {}
