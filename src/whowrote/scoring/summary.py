"""What a run of `score` did."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Counts:
    """Rows by verdict. Those with an error are also among the inconclusive ones."""

    verdicts: dict[str, int] = field(default_factory=dict)
    errors: int = 0
    malformed: int = 0  # errors other than a missing text
    first_error: str | None = None

    def add(self, other: "Counts") -> None:
        self.verdicts = dict(Counter(self.verdicts) + Counter(other.verdicts))
        self.errors += other.errors
        self.malformed += other.malformed
        self.first_error = self.first_error or other.first_error


@dataclass
class Summary:
    """The rows in the output, earlier runs' included, and why any shard is not there."""

    counts: Counts = field(default_factory=Counts)
    failures: dict[Path, str] = field(default_factory=dict)
    outputs: int = 0
