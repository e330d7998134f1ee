"""Builds real files of each format for the tests."""

import html
import textwrap
from collections.abc import Callable, Mapping, Sequence
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import docx
from PIL import Image
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

ESSAYS = Path(__file__).parent / "documents"
ESSAY_KINDS = ("docx", "odt", "rtf", "pdf", "md", "html", "txt")
PICTURE = None  # stands for a page that is only an image


def essay(kind: str) -> bytes:
    return (ESSAYS / f"essay.{kind}").read_bytes()


def zip_of(members: Mapping[str, bytes | str]) -> bytes:
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def docx_of_xml(body: str) -> bytes:
    spaces = (
        'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
        'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    )
    return zip_of(
        {"word/document.xml": f"<w:document {spaces}><w:body>{body}</w:body></w:document>"}
    )


def odt_of_xml(body: str) -> bytes:
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text")
    )
    content = f"<office:body><office:text>{body}</office:text></office:body>"
    return zip_of({"content.xml": f"<office:document {spaces}>{content}</office:document>"})


def pdf_of_pages(
    pages: Sequence[Sequence[str] | None], head: str = "", font: str = "Times-Roman", **options
) -> bytes:
    canvas = Canvas(file := BytesIO(), A4, **options)
    for number, lines in enumerate(pages, 1):
        canvas.setFont(font, 11)
        if head:
            canvas.drawString(72, 800, head.format(page=number))
            canvas.drawString(290, 40, str(number))
        if lines is PICTURE:
            canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 72, 72, 450, 700)
        for row, line in enumerate(lines or []):
            indent = 4 * (len(line) - len(line.lstrip()))
            canvas.drawString(72 + indent, 760 - 14 * row, line.lstrip())
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _pdf(paragraphs: list[str]) -> bytes:
    lines = [line for text in paragraphs for line in [*textwrap.wrap(text, 80), ""]]
    return pdf_of_pages([lines[at : at + 20] for at in range(0, len(lines), 20)], "Essay {page}")


def _docx(paragraphs: list[str]) -> bytes:
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    document.save(file := BytesIO())
    return file.getvalue()


def _rtf(paragraphs: list[str]) -> bytes:
    plain = (
        "".join(c if c.isascii() and c not in "\\{}" else f"\\u{ord(c)}?" for c in text)
        for text in paragraphs
    )
    return ("{\\rtf1\\ansi " + "\\par\n".join(plain) + "}").encode()


def _tagged(tag: str, paragraphs: list[str]) -> str:
    return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in paragraphs)


MAKERS: dict[str, Callable[[list[str]], bytes]] = {
    "txt": lambda paragraphs: "\n\n".join(paragraphs).encode(),
    "md": lambda paragraphs: "\n\n".join(paragraphs).encode(),
    "html": lambda paragraphs: _tagged("p", paragraphs).encode(),
    "odt": lambda paragraphs: odt_of_xml(_tagged("text:p", paragraphs)),
    "docx": _docx,
    "rtf": _rtf,
    "pdf": _pdf,
}
