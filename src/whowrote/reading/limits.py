"""How large a document may be. Anything past a limit is refused before the costly work."""

from dataclasses import dataclass

from whowrote.errors import TooLargeError

MB = 1_000_000


@dataclass(frozen=True)
class Limit:
    """The most that is accepted of something."""

    most: int
    unit: str

    def enforce(self, amount: int) -> None:
        """Raise `TooLargeError` if `amount` is past the limit."""
        if amount > self.most:
            raise TooLargeError(self.refusal)

    @property
    def refusal(self) -> str:
        return f"This is past the limit of {self}. Split it into parts."

    def __str__(self) -> str:
        return f"{self.most:,} {self.unit}"


FILE_BYTES = Limit(100 * MB, "bytes in a file")
UNPACKED_BYTES = Limit(100 * MB, "bytes in an unpacked DOCX or ODT file")
XML_TAGS = Limit(5_000_000, "XML tags in a DOCX or ODT file")
EXPORT_BYTES = Limit(2_000 * MB, "bytes in an unpacked ZIP file")
EXPORT_FILES = Limit(10_000, "files in a ZIP file")
PDF_PAGES = Limit(2_000, "pages in a PDF file")
NESTING = Limit(2_000, "levels of nesting in an HTML or RTF file")
CHARACTERS = Limit(20_000_000, "characters in a document")
