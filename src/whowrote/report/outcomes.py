"""What came of one file: a result or a failure, in full and as a row of a table."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from whowrote.reading.documents import Document, Failure, Reading, Skipped
from whowrote.result import FLAGGED, Reason, Result, Verdict

if TYPE_CHECKING:
    from whowrote.detector import Detector


@dataclass(frozen=True)
class Checked:
    """A document that was read and judged."""

    source: str
    result: Result
    notes: tuple[str, ...] = ()


Outcome = Checked | Failure | Skipped


@dataclass(frozen=True)
class Row:
    """An outcome without its text. A file with no verdict has its cause in `note`."""

    source: str
    verdict: Verdict | None = None
    reason: Reason | None = None
    machine_share: float | None = None
    p_value: float | None = None
    score: float | None = None
    words: int | None = None
    note: str = ""
    skipped: bool = False

    @property
    def judged(self) -> bool:
        return self.verdict is not None and self.reason in (None, "weak_evidence")

    @property
    def flagged(self) -> bool:
        return self.verdict in FLAGGED


def outcomes(readings: Iterable[Reading], detector: "Detector") -> Iterator[Outcome]:
    """Judge whatever could be read."""
    for reading in readings:
        if isinstance(reading, Document):
            yield Checked(reading.source, detector.check(reading.text), reading.notes)
        else:
            yield reading


def row_of(outcome: Outcome) -> Row:
    """Return an outcome's row in the table of a batch."""
    if isinstance(outcome, Failure):
        return Row(outcome.source, note=outcome.error)
    if isinstance(outcome, Skipped):
        return Row(outcome.source, note=outcome.reason, skipped=True)
    result = outcome.result
    figures = result.machine_share, result.p_value, result.score, result.words
    return Row(outcome.source, result.verdict, result.reason, *figures, " ".join(outcome.notes))


def record_of(outcome: Outcome) -> dict[str, Any]:
    """Return an outcome as `check --json` and the HTTP API give it."""
    if isinstance(outcome, Failure):
        return {"source": outcome.source, "error": outcome.error}
    if isinstance(outcome, Skipped):
        return {"source": outcome.source, "skipped": outcome.reason}
    notes = {"notes": list(outcome.notes)} if outcome.notes else {}
    source = {"source": outcome.source} if outcome.source else {}
    return {**source, **outcome.result.to_dict(), **notes}
