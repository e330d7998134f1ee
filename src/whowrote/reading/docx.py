"""Word documents, as they read with every tracked change accepted."""

from collections.abc import Iterator
from posixpath import dirname, join
from zipfile import ZipFile

from whowrote.reading.archive import Element, attribute, local_name, read_xml
from whowrote.reading.paragraphs import BULLET, Paragraph, kind_of_style
from whowrote.reading.styles import Style, inherit, points

# "Fallback" repeats a text box for older programs.
_UNREAD = {"del", "moveFrom", "Fallback", "pPr", "rPr", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def main_part(archive: ZipFile) -> str | None:
    """Return the member that holds the text, or None if this is no Word document."""
    for relation in read_xml(archive, "_rels/.rels"):
        target = attribute(relation, "Target").lstrip("/")
        if attribute(relation, "Type").endswith("/officeDocument") and target.startswith("word/"):
            return target
    return "word/document.xml" if "word/document.xml" in archive.NameToInfo else None


def read_docx(archive: ZipFile, main: str) -> Iterator[Paragraph]:
    """Yield the body, tables and text boxes, then footnotes and endnotes."""
    folder = dirname(main)
    styles = {
        attribute(style, "styleId"): _style(style, "{*}basedOn")
        for style in read_xml(archive, join(folder, "styles.xml")).iterfind("{*}style")
    }
    for part in (main, join(folder, "footnotes.xml"), join(folder, "endnotes.xml")):
        yield from _paragraphs(read_xml(archive, part), styles)


def _style(element: Element, parent_path: str) -> Style:
    listed = attribute(element.find("{*}pPr/{*}numPr/{*}numId"), "val") not in ("", "0")
    named = kind_of_style(attribute(element.find("{*}name"), "val"))
    return Style(
        parent=attribute(element.find(parent_path), "val"),
        kind=named or ("item" if listed else None),
        indent=points(attribute(element.find("{*}pPr/{*}ind"), "left", "start")),
    )


def _paragraphs(parent: Element, styles: dict[str, Style]) -> Iterator[Paragraph]:
    carried: list[str] = []
    for element in parent:
        name = local_name(element)
        if name == "p":
            boxes: list[Element] = []
            carried += _pieces(element, boxes)
            # Deleting a paragraph's end joins it to the next.
            if element.find("{*}pPr/{*}rPr/{*}del") is None:
                kind, indent = inherit(_style(element, "{*}pPr/{*}pStyle"), styles)
                text, carried = "".join(carried), []
                yield Paragraph(BULLET + text if kind == "item" and text else text, kind, indent)
            for box in boxes:
                yield from _paragraphs(box, styles)
        elif name not in _UNREAD and element.find("{*}trPr/{*}del") is None:
            yield Paragraph("".join(carried))
            carried = []
            yield from _paragraphs(element, styles)
    yield Paragraph("".join(carried))


def _pieces(parent: Element, boxes: list[Element]) -> Iterator[str]:
    for element in parent:
        name = local_name(element)
        if name == "t":
            yield element.text or ""
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name == "txbxContent":
            boxes.append(element)
        elif name == "rPr" and _hides(element):
            return
        elif name not in _UNREAD:
            yield from _pieces(element, boxes)


def _hides(properties: Element) -> bool:
    switches = properties.iterchildren("{*}vanish")
    return any(attribute(switch, "val") not in ("0", "false", "off") for switch in switches)
