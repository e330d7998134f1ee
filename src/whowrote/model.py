"""A trained model: members, a combiner and a calibration."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from whowrote.arrays import Columns
from whowrote.calibration import Calibration
from whowrote.errors import UsageError
from whowrote.parts import Combiner, Member
from whowrote.text.batch import Batch

_Member = TypeVar("_Member", bound=Member)


def columns_of(members: Iterable[Member], batch: Batch) -> Columns:
    """Return every member's columns, named `member.column`."""
    return {
        f"{member.name}.{name}": column
        for member in members
        for name, column in member.columns(batch).items()
    }


@dataclass(frozen=True)
class Model:
    """What a model folder holds. `sources` describes the training data, for the card."""

    recipe: str
    members: list[Member]
    combiner: Combiner
    calibration: Calibration
    sources: dict[str, dict[str, Any]] = field(default_factory=dict)
    name: str = "unsaved"
    hash: str = ""

    def member(self, kind: type[_Member]) -> _Member:
        """Return the first member of a class."""
        for member in self.members:
            if isinstance(member, kind):
                return member
        raise UsageError(f"The model '{self.name}' has no {kind.name} member.")

    def columns(self, batch: Batch) -> Columns:
        """Return what the combiner reads."""
        return columns_of(self.members, batch)
