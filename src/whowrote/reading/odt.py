"""OpenDocument text, as it reads with every tracked change accepted."""

from collections.abc import Iterator
from dataclasses import replace
from zipfile import ZipFile

from whowrote.errors import InputError
from whowrote.reading.archive import Element, attribute, local_name, read_xml
from whowrote.reading.faults import ENCRYPTED
from whowrote.reading.paragraphs import BULLET, Paragraph, kind_of_style
from whowrote.reading.styles import Style, inherit, points

_UNREAD = {"tracked-changes", "annotation", "note-citation", "title", "desc", "binary-data"}
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_NESTED = {"note-body", "text-box", "p", "h"}


def read_odt(archive: ZipFile) -> Iterator[Paragraph]:
    """Yield the body, tables, text boxes and notes."""
    if read_xml(archive, "META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise InputError(ENCRYPTED)
    content = read_xml(archive, "content.xml")
    styles, hidden = {}, set()
    for part in (read_xml(archive, "styles.xml"), content):
        for style in part.iterfind("*/{*}style"):
            name = attribute(style, "name")
            styles[name] = Style(
                parent=attribute(style, "parent-style-name"),
                kind=kind_of_style(name.replace("_20_", " ")),
                indent=points(attribute(style.find("{*}paragraph-properties"), "margin-left")),
            )
            if attribute(style.find("{*}text-properties"), "display") == "none":
                hidden.add(name)
    for body in content.iterfind("{*}body/{*}text"):
        yield from _Body(styles, hidden).paragraphs(body)


class _Body:
    def __init__(self, styles: dict[str, Style], hidden: set[str]) -> None:
        self.styles, self.hidden = styles, hidden

    def paragraphs(self, element: Element) -> Iterator[Paragraph]:
        name = local_name(element)
        if not self._is_read(element):
            return
        if name in ("p", "h"):
            nested: list[Element] = []
            text = "".join(self._pieces(element, nested))
            kind, indent = inherit(Style(attribute(element, "style-name")), self.styles)
            if name == "p" and text and local_name(element.getparent()) == "list-item":
                text, kind = BULLET + text, "item"
            yield Paragraph(text, kind, indent)
        else:
            nested = list(element)
        for child in nested:
            for paragraph in self.paragraphs(child):
                yield replace(paragraph, footnote=True) if name == "note-body" else paragraph

    def _is_read(self, element: Element) -> bool:
        hidden = self.hidden and attribute(element, "style-name") in self.hidden
        return not hidden and local_name(element) not in _UNREAD

    def _pieces(self, parent: Element, nested: list[Element]) -> Iterator[str]:
        yield (parent.text or "").replace("\n", " ")
        for element in parent:
            name = local_name(element)
            if name in _CHARACTERS:
                yield _CHARACTERS[name]
            elif name in _NESTED:
                nested.append(element)
            elif self._is_read(element):
                yield from self._pieces(element, nested)
            yield (element.tail or "").replace("\n", " ")
