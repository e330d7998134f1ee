"""How much one request may ask for, and how many are served at once."""

from whowrote.reading.documents import Document, Reading
from whowrote.reading.limits import MB, Limit

BODY_BYTES = Limit(30 * MB, "bytes in a request")
CHARACTERS = Limit(10_000_000, "characters of text in a request")
DOCUMENTS = Limit(1_000, "documents in a request")
RECEIVING_SECONDS = 60
READING_SECONDS = 60
# Uploads and long texts have places of their own, so that they never crowd out short texts.
SHORT_BODY_BYTES = 100_000
SHORT_REQUESTS, LONG_REQUESTS = 16, 4


def characters(readings: list[Reading]) -> int:
    """Count the text in a request."""
    return sum(len(reading.text) for reading in readings if isinstance(reading, Document))


def enforce_totals(readings: list[Reading]) -> None:
    """Raise `TooLargeError` if a request holds too many documents, or too much text."""
    DOCUMENTS.enforce(len(readings))
    CHARACTERS.enforce(characters(readings))
