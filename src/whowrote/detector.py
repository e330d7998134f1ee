"""The Python interface: runs any model on any texts."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from whowrote import store
from whowrote.calibration import DEFAULT_RATE
from whowrote.decisions import Decisions, decide
from whowrote.details import DocumentDetails
from whowrote.errors import TooLargeError, UsageError
from whowrote.model import Model
from whowrote.result import Disguises, ModelInfo, Result
from whowrote.text.batch import Batch

MAX_CHARS = 50_000_000
_BATCH_CHARS = 1_000_000


class Detector:
    """Tells which parts of a text a language model wrote. Threads can share one."""

    def __init__(
        self, model: Model, *, false_positive_rate: float = DEFAULT_RATE, ignore: str = ""
    ) -> None:
        calibration = model.calibration
        if not 0 < false_positive_rate <= 0.5:
            raise UsageError(
                f"The false-positive rate must be above 0 and at most 0.5, not "
                f"{false_positive_rate}. For one text in 200, give 0.005."
            )
        if not calibration.caveat and false_positive_rate < calibration.lowest_rate:
            raise UsageError(
                f"The model '{model.name}' cannot promise a false-positive rate of "
                f"{false_positive_rate}: its data supports {calibration.lowest_rate:.2g} or more."
            )
        self.model = model
        self.false_positive_rate = false_positive_rate
        self.ignore = ignore
        promised = None if calibration.caveat else false_positive_rate
        self.info = ModelInfo(model.name, model.hash, promised, calibration.caveat)

    @classmethod
    def load(
        cls,
        model: str | Path = "default",
        false_positive_rate: float = DEFAULT_RATE,
        *,
        ignore: str = "",
    ) -> Self:
        """Open `default`, `fast`, `deep` or a model folder.

        Wording that a text shares with `ignore`, such as an assignment's prompt, is not judged.
        """
        return cls(store.load(model), false_positive_rate=false_positive_rate, ignore=ignore)

    def check(self, text: str) -> Result:
        """Judge one text."""
        return self.check_many([text])[0]

    def check_many(self, texts: Iterable[str]) -> list[Result]:
        """Judge many texts, in order. No result depends on the other texts."""
        if isinstance(texts, str):
            raise TypeError("check_many takes a list of texts. For one text, call check.")
        return [result for part in _batches(texts) for result in self.check_batch(Batch(part))]

    def judge(self, batch: Batch) -> Decisions:
        """Judge a batch into columns, building no object for any sentence or document."""
        return decide(self.model, self._admit(batch), self.false_positive_rate)

    def check_batch(self, batch: Batch) -> list[Result]:
        """Judge a batch, which may fix its documents' sentences or name their domains."""
        batch = self._admit(batch)
        decisions = self.judge(batch)
        bounds, cleaned = batch.sentences.bounds.tolist(), batch.cleaned
        scalars = {name: column.tolist() for name, column in decisions.scalars.items()}
        scalars["p_value"] = [None if math.isnan(p) else p for p in scalars["p_value"]]
        return [
            Result(
                **{name: column[row] for name, column in scalars.items()},
                text=text,
                disguises=Disguises(int(cleaned.lookalikes[row]), int(cleaned.invisible[row])),
                model=self.info,
                _details=DocumentDetails(
                    self.model,
                    batch.subset([row]),
                    decisions,
                    row,
                    slice(bounds[row], bounds[row + 1]),
                    batch.spans,
                    batch.screening.judged,
                ),
            )
            for row, text in enumerate(batch.texts)
        ]

    def _admit(self, batch: Batch) -> Batch:
        if (longest := max(map(len, batch.texts), default=0)) > MAX_CHARS:
            raise TooLargeError(
                f"A text has {longest:,} characters, and the limit is {MAX_CHARS:,}. Split it."
            )
        if self.ignore in ("", batch.ignore):
            return batch
        return Batch(batch.texts, splits=batch.splits, domains=batch.domains, ignore=self.ignore)


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    part: list[str] = []
    size = 0
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"A text must be a str, not {type(text).__name__}.")
        part.append(text)
        size += len(text) + 1
        if size >= _BATCH_CHARS:
            yield part
            part, size = [], 0
    if part:
        yield part
