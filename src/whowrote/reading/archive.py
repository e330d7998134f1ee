"""Bounded reading of ZIP files, and of the XML inside DOCX and ODT files."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeAlias
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from lxml import etree

from whowrote.errors import InputError, WhowroteError
from whowrote.reading.faults import DAMAGED, ENCRYPTED
from whowrote.reading.limits import XML_TAGS

Element: TypeAlias = etree._Element
_ZIP_FAULTS = (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except (WhowroteError, FileNotFoundError, PermissionError):
        raise
    except (*_ZIP_FAULTS, OverflowError, etree.XMLSyntaxError) as fault:
        raise InputError(DAMAGED) from fault


def open_archive(file: Path | IO[bytes]) -> ZipFile:
    """Open a ZIP file."""
    with _naming_damage():
        return ZipFile(file)


def unpacked_size(archive: ZipFile) -> int:
    """Return the most that reading every member can give."""
    return sum(member.file_size for member in archive.infolist())


def read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    """Return a member's bytes, never unpacking more than it declares."""
    if member.flag_bits & 1:
        raise InputError(ENCRYPTED)
    # Python unpacks the other methods without a bound on their output.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError("This file is packed by an unusual method. Unpack the ZIP file first.")
    with _naming_damage(), archive.open(member) as file:
        return file.read(member.file_size + 1)


def read_xml(archive: ZipFile, name: str) -> Element:
    """Return the root of an XML member; an absent member has no children."""
    if name not in archive.NameToInfo:
        return etree.Element("absent")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    data = read_member(archive, archive.getinfo(name))
    XML_TAGS.enforce(data.count(b"<"))  # each takes some 30 times its size in memory
    with _naming_damage():
        return etree.fromstring(data, parser)


def local_name(element: Element) -> str:
    """Return a tag without its namespace, which differs between editions of a format."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, *names: str) -> str:
    """Return the value of the attribute with one of these local names, or ""."""
    items = [] if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] in names), "")
