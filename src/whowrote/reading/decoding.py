"""Bytes to text."""

import chardet

from whowrote.errors import InputError

# What English is saved in. Among all encodings, a short text is often taken for a rare one.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def detect_encoding(data: bytes) -> str:
    """Return the name of the codec that reads `data`."""
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=max(len(data), 1))
    if found["encoding"] is None:
        raise InputError("This is not a text file, or it is damaged. Save it as UTF-8 text.")
    return found["encoding"]


def decode(data: bytes) -> str:
    """Return the text in `data`, without a byte order mark."""
    return data.decode(detect_encoding(data), "replace")
