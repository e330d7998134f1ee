"""Tells a document's format from its first bytes and its name, and extracts its text."""

import re
from collections.abc import Iterable
from io import BytesIO
from pathlib import PurePath

from whowrote.errors import InputError
from whowrote.reading.decoding import decode
from whowrote.reading.faults import DAMAGED, ENCRYPTED
from whowrote.reading.limits import CHARACTERS, FILE_BYTES, UNPACKED_BYTES
from whowrote.reading.paragraphs import Paragraph, render

_HTML = (".html", ".htm", ".xhtml")
_MARKDOWN = (".md", ".markdown")
_BINARY = (".docx", ".docm", ".odt", ".rtf", ".pdf")
SUFFIXES = (".txt", ".text", *_MARKDOWN, *_HTML, *_BINARY)
FORMATS = "TXT, Markdown, HTML, DOCX, ODT, RTF or PDF"
_TABLES = (".csv", ".tsv", ".json", ".jsonl", ".parquet", ".xlsx")
_OTHER_WORD_PROCESSORS = (".doc", ".pages", ".wps", ".wpd", ".gdoc", ".fodt", ".mht", ".mhtml")
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"
_PDF = re.compile(rb"\W{0,64}%PDF-")
_RTF = re.compile(rb"(\xef\xbb\xbf)?\s{0,64}\{\\rtf")
_PAGE = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)\b", re.IGNORECASE)


def suffix_of(name: str) -> str:
    """Return a file name's ending, in lower case."""
    return PurePath(name.strip()).suffix.lower()


def why_unread(name: str) -> str:
    """Say what to do about a file of a kind that is not read."""
    if suffix_of(name) in _TABLES:
        return "This is a table, not a document. Use `whowrote score` for its rows."
    if suffix_of(name) in _OTHER_WORD_PROCESSORS:
        return f"Files ending in {suffix_of(name)} are not read. Save it as DOCX or PDF."
    return f"This is not a {FORMATS} file."


def extract(data: bytes, name: str) -> tuple[str, list[str]]:
    """Return a document's text, and notes on any part that could not be read."""
    FILE_BYTES.enforce(len(data))
    if not data:
        raise InputError("This file is empty.")
    notes: list[str] = []
    # Each reader is imported when it is needed: together they would slow every start.
    if _PDF.match(data) or (suffix_of(name) == ".pdf" and b"%PDF-" in data[:1024]):
        from whowrote.reading.pdf import read_pdf

        paragraphs, notes = read_pdf(data)
        text = render(paragraphs)
    elif _RTF.match(data):
        from whowrote.reading.rtf import read_rtf

        text = render(read_rtf(data))
    elif data.startswith(b"PK\x03\x04"):
        text = render(_read_package(data, name))
    else:
        text = _read_text(data, name)
    CHARACTERS.enforce(len(text))
    if not text.strip():
        raise InputError("This file has no text in it: it is empty, or holds only pictures.")
    return text, notes


def _read_package(data: bytes, name: str) -> Iterable[Paragraph]:
    from whowrote.reading import archive, docx, odt

    package = archive.open_archive(BytesIO(data))
    UNPACKED_BYTES.enforce(archive.unpacked_size(package))
    if main := docx.main_part(package):
        return docx.read_docx(package, main)
    if {"content.xml", "encrypted-package"} & package.NameToInfo.keys():
        return odt.read_odt(package)
    raise InputError(DAMAGED if suffix_of(name) in SUFFIXES else why_unread(name))


def _read_text(data: bytes, name: str) -> str:
    suffix = suffix_of(name)
    if data.startswith(_OFFICE_CONTAINER):
        # Word wraps an encrypted DOCX in the container of its older format.
        locked = "EncryptedPackage".encode("utf-16-le") in data
        raise InputError(ENCRYPTED if locked else why_unread("old.doc"))
    if suffix in _BINARY:
        raise InputError(f"This file is damaged, or is not really a {suffix[1:].upper()} file.")
    if suffix in _TABLES or suffix in _OTHER_WORD_PROCESSORS:
        raise InputError(why_unread(name))
    text = decode(data).replace("\r\n", "\n").replace("\r", "\n")
    if suffix in _MARKDOWN:
        from whowrote.reading.markdown import read_markdown

        CHARACTERS.enforce(len(text))
        return render(read_markdown(text))
    if suffix in _HTML or _PAGE.match(text):
        from whowrote.reading.html import read_html

        return render(read_html(text))
    return text
