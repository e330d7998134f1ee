"""PDF files: the lines of each page, with their places, from PDFium."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing
from threading import Lock

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from whowrote.errors import InputError
from whowrote.reading.faults import DAMAGED, ENCRYPTED
from whowrote.reading.limits import CHARACTERS, PDF_PAGES
from whowrote.reading.paragraphs import BULLET, Paragraph, join_surrogates
from whowrote.reading.pdf_layout import Line, Page, reflow, without_running_heads

_PDFIUM = Lock()  # it is not thread-safe, even across documents
# PDFium gives a hyphen at the end of a line as U+0002 or U+FFFE, with no line break after it.
_LINE = re.compile(r"\S[^\r\n\x02\ufffe]*[\x02\ufffe]?")
_NOTE_MARK = re.compile(r"(?<=[a-z.,;:!?)\"\u201d\u2019])\d{1,3}(?=\s|$)")
_UNMAPPED = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_SYMBOL_BULLET = re.compile(r"^[\uf000-\uf0ff](?![\uf000-\uf0ff])\s*")
_MONOSPACED = re.compile(rb"mono(?!type)|courier|consolas|menlo|cmtt|sftt", re.IGNORECASE)
_PLAIN = str.maketrans(
    {"\x02": "-", "\ufffe": "-", "\ufb00": "ff", "\ufb01": "fi", "\ufb02": "fl"}
    | {"\ufb03": "ffi", "\ufb04": "ffl", "\ufb05": "st", "\ufb06": "st"}
)
_RAISED_SIZE = 0.85
_MOST_UNMAPPED = 0.2
# A scanner's stamp or a page number does not make a page readable.
_STAMP_WORDS = 8
_OCR = "Ask for the original file, or run text recognition (OCR) on this one."


def read_pdf(data: bytes) -> tuple[list[Paragraph], list[str]]:
    """Return the paragraphs, and notes on the pages that could not be read."""
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
            PDF_PAGES.enforce(len(document))
            pages = without_running_heads(list(_pages(document)))
    except pdfium.PdfiumError as fault:
        locked = fault.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise InputError(ENCRYPTED if locked else DAMAGED) from fault
    texts = [" ".join(line.text for line in page.lines) for page in pages]
    sparse = [len(text.split()) <= _STAMP_WORDS for text in texts]
    images = [at + 1 for at, page in enumerate(pages) if page.has_pictures and sparse[at]]
    if images and all(sparse):
        raise InputError(f"This PDF is scanned: its pages are only images. {_OCR}")
    if len(_UNMAPPED.findall("".join(texts))) > _MOST_UNMAPPED * sum(map(len, texts)):
        raise InputError(f"This PDF's fonts do not say which letters they show. {_OCR}")
    return reflow(pages), [_image_note(images)] if images else []


def _image_note(numbers: list[int]) -> str:
    if len(numbers) == 1:
        return f"Page {numbers[0]} is only an image, and was not read."
    return f"Pages {', '.join(map(str, numbers))} are only images, and were not read."


def _pages(document: pdfium.PdfDocument) -> Iterator[Page]:
    characters = 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            CHARACTERS.enforce(characters)
            pictures = next(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]), None)
            _, bottom, _, top = page.get_bbox()
            yield Page(list(_lines(text)), bottom, top, pictures is not None)


def _lines(page: pdfium.PdfTextPage) -> Iterator[Line]:
    # One character at a time: only then is a place in the text also a character's index.
    handle, code_at = page.raw, raw.FPDFText_GetUnicode
    text = "".join([chr(min(code_at(handle, at), 0x10FFFF)) for at in range(page.count_chars())])
    for match in _LINE.finditer(text):
        words = match[0].rstrip()
        first, last = match.start(), match.start() + len(words) - 1
        middle = (first + last) // 2
        middle += len(text[middle:last]) - len(text[middle:last].lstrip())
        baseline, size = _setting(page, middle)
        if words.endswith(" -") and _gap(page, last - 2, last) < size / 6:
            words = words[:-2] + "-"  # PDFium sees a space before a justified line's hyphen
        for mark in reversed(list(_NOTE_MARK.finditer(words))):
            if _is_raised(page, first + mark.start()):
                words = words[: mark.start()] + words[mark.end() :]
        yield Line(
            text=_SYMBOL_BULLET.sub(BULLET, join_surrogates(words).translate(_PLAIN)),
            left=page.get_charbox(first, loose=True)[0],
            right=page.get_charbox(last, loose=True)[2],
            bottom=baseline,
            size=size,
            monospaced=all(_is_monospaced(page, at) for at in (first, middle, last)),
        )


def _setting(page: pdfium.PdfTextPage, at: int) -> tuple[float, float]:
    """Return the height of a character's baseline, and the size of its type."""
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(page.raw, at, x, y)
    raw.FPDFText_GetMatrix(page.raw, at, matrix)
    size = raw.FPDFText_GetFontSize(page.raw, at) * math.hypot(matrix.c, matrix.d)
    return (y.value, abs(size)) if math.isfinite(y.value + size) else (0.0, 0.0)


def _gap(page: pdfium.PdfTextPage, before: int, after: int) -> float:
    return page.get_charbox(after, loose=True)[0] - page.get_charbox(before, loose=True)[2]


def _is_raised(page: pdfium.PdfTextPage, at: int) -> bool:
    (baseline, size), (own_baseline, own_size) = _setting(page, at - 1), _setting(page, at)
    return own_size < _RAISED_SIZE * size and own_baseline > baseline + size / 10


def _is_monospaced(page: pdfium.PdfTextPage, at: int) -> bool:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(page.raw, at, name, len(name), None)
    return bool(_MONOSPACED.search(name.value))
