"""Rich Text Format, as it reads with every tracked change accepted.

The usual library, striprtf, keeps deleted and hidden text and drops footnotes and styles.
"""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from whowrote.errors import InputError
from whowrote.reading.faults import DAMAGED
from whowrote.reading.limits import NESTING
from whowrote.reading.paragraphs import BULLET, Paragraph, join_surrogates, kind_of_style

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|(?P<hex>(?:\\'[0-9a-fA-F]{2})++)"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_UNREAD = {
    *("fonttbl", "colortbl", "info", "pict", "object", "fldinst", "annotation", "listtable"),
    *("header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf"),
    *("sp", "shprslt", "nonshppict", "nonesttables", "xe", "tc", "revtbl", "NeXTGraphic"),
}
_READ_IF_KNOWN = {"footnote", "shpinst", "ud"}
_BREAKS = {"par", "cell", "nestcell", "row", "sect", "page", "\n", "\r"}
_CHARACTERS = {
    **{"line": "\n", "tab": "\t", "emdash": "\u2014", "endash": "\u2013", "bullet": "\u2022"},
    **{"lquote": "\u2018", "rquote": "\u2019", "ldblquote": "\u201c", "rdblquote": "\u201d"},
    **{"emspace": " ", "enspace": " ", "~": "\u00a0", "_": "-", "\\": "\\", "{": "{", "}": "}"},
}


@dataclass(slots=True)
class _Group:
    """What is in force between a pair of braces."""

    pieces: list[str]
    destination: str = "body"
    optional: bool = False
    deleted: bool = False
    hidden: bool = False
    fallback_length: int = 1
    style: int = 0
    indent: float = 0.0
    listed: bool = False


def read_rtf(data: bytes) -> list[Paragraph]:
    """Return the body, tables, text boxes and notes."""
    # Word processors escape every special letter. Scripts that fill in a template leave UTF-8.
    reader = _Reader(unescaped_utf8=data.decode(errors="ignore").encode() == data)
    for token in _tokens(data):
        reader.take(token)
        if not reader.enclosing:
            return reader.paragraphs
    raise InputError(DAMAGED)


def _tokens(data: bytes) -> Iterator[re.Match[bytes]]:
    at = data.index(b"{")
    while token := _TOKEN.search(data, at):
        at = token.end()
        if token["word"] == b"bin":
            at += max(int(token["number"] or 0), 0)
        yield token


class _Reader:
    def __init__(self, unescaped_utf8: bool) -> None:
        self.unescaped_utf8 = unescaped_utf8
        self.paragraphs: list[Paragraph] = []
        self.enclosing: list[_Group] = []
        self.group = _Group([])
        self.style_names: dict[int, str] = {}
        self.encoding = "cp1252"
        self.fallback_left = 0  # bytes that repeat the last \u character for older programs

    def take(self, token: re.Match[bytes]) -> None:
        if token["brace"]:
            self.fallback_left = 0
            self._open() if token["brace"] == b"{" else self._close()
        elif self.group.destination == "unread":
            return
        elif name := token["word"] or token["symbol"]:
            self._obey(name.decode("latin-1"), int(token["number"] or 1))
        else:
            data = token["text"] or bytes.fromhex(token["hex"].decode().replace("\\'", ""))
            encoding = "utf-8" if token["text"] and self.unescaped_utf8 else self.encoding
            self._write(data[self.fallback_left :].decode(encoding, "replace"))
            self.fallback_left = max(self.fallback_left - len(data), 0)

    def _open(self) -> None:
        NESTING.enforce(len(self.enclosing))
        self.enclosing.append(self.group)
        self.group = replace(self.group)

    def _close(self) -> None:
        outer = self.enclosing.pop()
        if self.group.pieces is not outer.pieces or not self.enclosing:
            self._end_paragraph()
        self.group = outer

    def _write(self, text: str) -> None:
        group = self.group
        if group.destination == "stylesheet":
            self.style_names[group.style] = text
        elif not (group.deleted or group.hidden):
            group.pieces.append(text)

    def _end_paragraph(self) -> None:
        group = self.group
        text = join_surrogates("".join(group.pieces))
        group.pieces.clear()
        kind = kind_of_style(self.style_names.get(group.style, "")) or "prose"
        if group.listed and text and kind != "heading":
            text, kind = BULLET + text, "item"
        self.paragraphs.append(Paragraph(text, kind, group.indent, group.destination == "footnote"))

    def _obey(self, name: str, number: int) -> None:
        group = self.group
        unknown, group.optional = group.optional and name not in _READ_IF_KNOWN, name == "*"
        if unknown or name in _UNREAD or name in ("listtext", "pntext"):
            group.destination = "unread"
        elif name in _CHARACTERS:
            self._write(_CHARACTERS[name])
        elif name in _BREAKS:
            if not group.deleted:
                self._end_paragraph()
        elif name == "u":
            self._write(chr(number % 0x10000))
            self.fallback_left = group.fallback_length
        elif name in ("footnote", "shptxt", "stylesheet"):
            group.destination, group.pieces = name, []
        elif name == "upr":
            # The text follows twice; the second copy, under \ud, has the Unicode.
            group.hidden = True
        else:
            self._format(name, number)

    def _format(self, name: str, number: int) -> None:
        group = self.group
        match name:
            case "pard":
                group.style, group.indent, group.listed = 0, 0.0, False
            case "plain" | "ud":
                group.deleted = group.hidden = False
            case "deleted" | "mvf":
                group.deleted = number != 0
            case "v":
                group.hidden = number != 0
            case "s":
                group.style = number
            case "li":
                group.indent = number / 20
            case "ls":
                group.listed = True
            case "uc":
                group.fallback_length = max(number, 0)
            case "mac":
                self.encoding = "mac-roman"
            case "ansicpg" if number > 0:
                self.encoding = _codec(number)


def _codec(code_page: int) -> str:
    try:
        return codecs.lookup("mac-roman" if code_page == 10000 else f"cp{code_page}").name
    except LookupError:
        raise InputError(f"Code page {code_page} is unknown. Save the file as DOCX.") from None
