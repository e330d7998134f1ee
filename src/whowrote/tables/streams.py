"""Text files, plain or compressed, as streams of lines."""

import gzip
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, TextIO

from whowrote.errors import TooLargeError, UsageError

COMPRESSIONS = {".gz": "gzip", ".zst": "zstd", ".zstd": "zstd"}
MAX_ROW_CHARACTERS = 50_000_000


def _open(path: Path, mode: str) -> Any:
    compression = COMPRESSIONS.get(path.suffix.lower())
    if compression == "gzip":
        # The lowest level keeps pace with scoring; no time stamp makes two runs' files equal.
        return gzip.GzipFile(path, mode, compresslevel=1, mtime=0)
    if compression == "zstd":
        import pyarrow as pa

        return (pa.input_stream if mode == "rb" else pa.output_stream)(path.open(mode), "zstd")
    return path.open(mode)


def check_encoding(encoding: str | None) -> None:
    """Refuse a name that is not a text encoding."""
    try:
        " ".encode(encoding or "utf-8")
    except (LookupError, UnicodeError) as error:
        raise UsageError(f"--encoding {encoding!r} is unknown. Try utf-8 or cp1252.") from error


def open_text(path: Path, encoding: str | None = None) -> TextIO:
    """Open a file for reading. Bytes that do not decode are kept, for `undecoded` to find."""
    stream: IO[bytes]
    with _open(path, "rb") as stream:
        encoding = encoding or json.detect_encoding(stream.read(4))
    return io.TextIOWrapper(_open(path, "rb"), encoding, "surrogateescape", newline="")


def create_text(path: Path) -> TextIO:
    """Open a file for writing as UTF-8."""
    return io.TextIOWrapper(_open(path, "wb"), "utf-8", "backslashreplace", newline="")


def lines(stream: TextIO) -> Iterator[str]:
    """Yield each line, refusing one that would fill the memory."""
    while line := stream.readline(MAX_ROW_CHARACTERS + 1):
        if len(line) > MAX_ROW_CHARACTERS:
            raise TooLargeError(f"a line is longer than {MAX_ROW_CHARACTERS:,} characters.")
        yield line


def undecoded(text: str, number: int) -> str | None:
    """Return the fault of a row that holds bytes of another encoding."""
    try:
        if not text.isascii():
            text.encode()
    except UnicodeEncodeError:
        return (
            f"Line {number} is not valid UTF-8. Save the file as UTF-8, or give --encoding "
            "(cp1252 for Excel on Windows)."
        )
    return None
