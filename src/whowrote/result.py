"""What a detector says of one document."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Literal, Protocol

Verdict = Literal["human", "machine", "mixed", "inconclusive"]
Reason = Literal["too_short", "not_english", "not_prose", "weak_evidence"]
FLAGGED = ("machine", "mixed")
SCALAR_FIELDS = ("verdict", "reason", "score", "probability", "p_value", "machine_share", "words")


@dataclass(frozen=True, slots=True)
class Sentence:
    """One sentence; `start` and `end` count code points in the result's text."""

    start: int
    end: int
    probability: float
    flagged: bool
    judged: bool


@dataclass(frozen=True, slots=True)
class Contribution:
    """One signed term; a positive one points towards a machine."""

    kind: Literal["phrase", "feature", "sentence", "member", "baseline"]
    name: str
    contribution: float


@dataclass(frozen=True, slots=True)
class Evidence:
    """The arithmetic behind a figure, for the stretch of text from `start` to `end`.

    If `additive`, `contributions` and `rest` add up to the figure, and so do `members`.
    Otherwise (a forest, vote or MLP) `members` holds each member's mean output.
    """

    additive: bool
    start: int
    end: int
    contributions: list[Contribution]
    rest: float
    members: list[Contribution]


@dataclass(frozen=True, slots=True)
class Disguises:
    """How many disguised characters were undone."""

    lookalikes: int
    invisible: int


@dataclass(frozen=True, slots=True)
class ModelInfo:
    """Which model judged. `caveat` says why it promises no rate, where it promises none."""

    name: str
    hash: str
    false_positive_rate: float | None
    caveat: str | None


class Details(Protocol):
    """Builds the costly parts of a result when they are asked for."""

    def sentences(self) -> list[Sentence]: ...

    def evidence(self) -> Evidence: ...

    def sentence_evidence(self) -> list[Evidence]: ...


@dataclass(frozen=True)
class Result:
    """The verdict on one document, and the grounds for it."""

    verdict: Verdict
    reason: Reason | None
    score: float
    probability: float  # the plain two-way decision is `probability >= 0.5`
    p_value: float | None
    machine_share: float
    words: int
    text: str = field(repr=False)
    disguises: Disguises
    model: ModelInfo
    _details: Details = field(repr=False, compare=False)

    @cached_property
    def sentences(self) -> list[Sentence]:
        """Every sentence, in order."""
        return self._details.sentences()

    @cached_property
    def evidence(self) -> Evidence:
        """What the score is made of."""
        return self._details.evidence()

    @cached_property
    def sentence_evidence(self) -> list[Evidence]:
        """For each of `sentences`, what its own log-odds are made of, before context."""
        return self._details.sentence_evidence()

    def __getstate__(self) -> dict[str, Any]:
        # A copy for another process carries the finished parts, and not the model behind them.
        parts = ("sentences", "evidence", "sentence_evidence")
        return {name: getattr(self, name) for name in parts} | vars(self) | {"_details": None}

    def _repr_html_(self) -> str:
        from whowrote.report.html import notebook_html

        return notebook_html(self)

    def to_dict(self) -> dict[str, Any]:
        """Return the result as `check --json` and the HTTP API give it."""
        return {
            **{name: getattr(self, name) for name in SCALAR_FIELDS},
            "text": self.text,
            "sentences": [
                {name: getattr(sentence, name) for name in Sentence.__slots__}
                for sentence in self.sentences
            ],
            "evidence": asdict(self.evidence),
            "disguises": asdict(self.disguises),
            "model": asdict(self.model),
        }
