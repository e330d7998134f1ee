"""What word processors' styles say of a paragraph, through their chains of inheritance."""

import re
from dataclasses import dataclass

from whowrote.reading.paragraphs import Kind

_LONGEST_CHAIN = 20
_LENGTH = re.compile(r"(-?\d{1,6}(?:\.\d+)?)([a-z]*)")
# A bare number counts twentieths of a point.
_POINTS = {"": 1 / 20, "pt": 1.0, "pc": 12.0, "in": 72.0, "cm": 72 / 2.54, "mm": 72 / 25.4}


@dataclass(frozen=True, slots=True)
class Style:
    """A style's own settings; None leaves one to the parent."""

    parent: str = ""
    kind: Kind | None = None
    indent: float | None = None


def inherit(style: Style, styles: dict[str, Style]) -> tuple[Kind, float]:
    """Return the kind and indent that a style ends up with."""
    chain = [style]
    while chain[-1].parent in styles and len(chain) < _LONGEST_CHAIN:
        chain.append(styles[chain[-1].parent])
    kinds: list[Kind] = [link.kind for link in chain if link.kind]
    indents = [link.indent for link in chain if link.indent is not None]
    if "heading" in kinds:  # headings are often numbered as a list
        kinds = ["heading"]
    return kinds[0] if kinds else "prose", indents[0] if indents else 0.0


def points(length: str) -> float | None:
    """Return a length such as "720" or "1.27cm" in points."""
    match = _LENGTH.fullmatch(length)
    return float(match[1]) * _POINTS[match[2]] if match and match[2] in _POINTS else None
