"""Finds the documents in files, folders, ZIP exports and standard input, and reads each."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, TYPE_CHECKING

from whowrote.errors import InputError, TooLargeError
from whowrote.reading.formats import SUFFIXES, extract, suffix_of, why_unread
from whowrote.reading.limits import EXPORT_BYTES, EXPORT_FILES, FILE_BYTES
from whowrote.reading.paragraphs import join_surrogates

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

STANDARD_INPUT = "-"
_CLUTTER = re.compile(r"\.(?!\.?$).*|~\$.*|__MACOSX|thumbs\.db|desktop\.ini", re.I | re.DOTALL)


@dataclass(frozen=True)
class Document:
    """A file's text. `notes` says which parts of the file could not be read."""

    source: str
    text: str
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Failure:
    """A file that should have been read, and why it was not."""

    source: str
    error: str
    too_large: bool = False


@dataclass(frozen=True)
class Skipped:
    """A file in a folder or ZIP export that is not a document."""

    source: str
    reason: str


Reading = Document | Failure | Skipped
Pending = Callable[[], Reading]


def read_documents(paths: Iterable[str | os.PathLike[str]]) -> Iterator[Reading]:
    """Read every document under `paths`, in order; "-" is standard input."""
    return (read() for read in find_documents(paths))


def find_documents(paths: Iterable[str | os.PathLike[str]]) -> Iterator[Pending]:
    """Yield a function that reads each document, so that they can be counted beforehand."""
    for given in (os.fspath(path) for path in paths):
        if given == STANDARD_INPUT:
            yield _read_standard_input
        elif os.path.isdir(given):  # noqa: PTH112 (Path.is_dir raises on some bad names)
            found = list(_find_in_folder(Path(given)))
            yield from found or [partial(Failure, _printable(given), "This folder is empty.")]
        else:
            yield from _find_in_file(Path(given))


def read_document(data: bytes, name: str) -> Document:
    """Read one file's bytes, or raise `InputError`."""
    text, notes = extract(data, name)
    return Document(_printable(name), text, tuple(notes))


def read_bytes(data: bytes, name: str) -> Iterator[Reading]:
    """Read one file's bytes, which may be a ZIP export of many documents."""
    if suffix_of(name) == ".zip":
        yield from (read() for read in _find_in_export(BytesIO(data), name))
    else:
        yield _attempt(name, lambda: data)


def _printable(name: str) -> str:
    # A name that is not valid UTF-8 reaches Python with lone surrogates in it.
    return join_surrogates(name)


def _attempt(name: str, load: Callable[[], bytes]) -> Reading:
    try:
        return read_document(load(), name)
    except (InputError, OSError) as fault:
        return _failure(name, fault)


def _failure(name: str, fault: InputError | OSError) -> Failure:
    cause = f"{fault.strerror or fault}." if isinstance(fault, OSError) else str(fault)
    return Failure(_printable(name), cause, isinstance(fault, TooLargeError))


def _read_standard_input() -> Reading:
    return _attempt(STANDARD_INPUT, lambda: sys.stdin.buffer.read(FILE_BYTES.most + 1))


def _load_file(path: Path) -> bytes:
    FILE_BYTES.enforce(path.stat().st_size)
    with path.open("rb") as file:
        return file.read(FILE_BYTES.most + 1)  # a pipe has no size


def _natural_order(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name.lower())


def _find_in_file(path: Path) -> Iterator[Pending]:
    if suffix_of(path.name) == ".zip":
        yield from _find_in_export(path, str(path))
    else:
        yield partial(_attempt, str(path), partial(_load_file, path))


def _find_in_folder(folder: Path) -> Iterator[Pending]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: _natural_order(entry.name))
    except OSError as fault:
        yield partial(_failure, str(folder), fault)
        return
    for path in (Path(entry) for entry in entries if not _CLUTTER.fullmatch(entry.name)):
        skip = partial(Skipped, _printable(str(path)))
        if path.is_dir() and path.is_symlink():
            yield partial(skip, "Links to folders are not followed.")
        elif path.is_dir():
            yield from _find_in_folder(path)
        elif suffix_of(path.name) not in (*SUFFIXES, ".zip"):
            yield partial(skip, why_unread(path.name))
        elif path.exists() and not path.is_file():
            yield partial(skip, "This is not an ordinary file.")
        else:
            yield from _find_in_file(path)


def _find_in_export(file: Path | IO[bytes], name: str) -> Iterator[Pending]:
    from whowrote.reading.archive import open_archive, unpacked_size

    try:
        archive = open_archive(file)
        EXPORT_FILES.enforce(len(archive.infolist()))
        EXPORT_BYTES.enforce(unpacked_size(archive))
    except (InputError, OSError) as fault:
        yield partial(_failure, name, fault)
        return
    members = [
        member
        for member in archive.infolist()
        if not member.filename.endswith("/")
        and not any(map(_CLUTTER.fullmatch, re.split(r"[/\\]", member.filename)))
    ]
    if not members:
        yield partial(Failure, _printable(name), "This ZIP file is empty.")
    for member in sorted(members, key=lambda member: _natural_order(member.filename)):
        source = _printable(f"{name}/{member.filename}")
        if suffix_of(source) in SUFFIXES:
            yield partial(_attempt, source, partial(_load_member, archive, member))
        elif suffix_of(source) == ".zip":
            yield partial(Skipped, source, "A ZIP file inside another is not opened. Unpack it.")
        else:
            yield partial(Skipped, source, why_unread(source))


def _load_member(archive: "ZipFile", member: "ZipInfo") -> bytes:
    from whowrote.reading.archive import read_member

    FILE_BYTES.enforce(member.file_size)
    return read_member(archive, member)
