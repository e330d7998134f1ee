"""Takes a score apart into the terms that made it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whowrote.arrays import Array, Columns
from whowrote.model import Model
from whowrote.parts import Phrases
from whowrote.result import Contribution, Evidence
from whowrote.text.batch import Batch

BASELINE = "baseline and length"
_LISTED, _LISTED_FOR_SENTENCE = 20, 8
_QUOTED_CHARS = 70


@dataclass
class Explainer:
    """Explains the one document of `batch`, whose members gave `columns`."""

    model: Model
    batch: Batch
    columns: Columns

    def passage(self, first: int, last: int, words: Array, score: float) -> Evidence:
        """Explain a document's score, which came from these sentences."""
        total = words[first:last].sum()
        if not total:
            return Evidence(True, 0, 0, [], 0.0, [])
        slope = self.model.calibration.scale.slope(total)
        return self._explain(first, words[first:last] / total, slope, score, _LISTED)

    def sentences(self) -> list[Evidence]:
        """Explain each sentence's own log-odds."""
        if not self.columns:
            return []
        logits = self.model.combiner.combine(self.columns, self.batch).logit.tolist()
        return [
            self._explain(number, np.ones(1), 1.0, logit, _LISTED_FOR_SENTENCE)
            for number, logit in enumerate(logits)
        ]

    @cached_property
    def _terms(self) -> dict[str, tuple[float, float]] | None:
        return self.model.combiner.terms(self.columns)

    @cached_property
    def _phrases(self) -> dict[str, Phrases | None]:
        members = {member.name: member for member in self.model.members}
        names = (name.partition(".") for name in self.columns)
        return {f"{m}.{c}": members[m].phrases(self.batch, c) for m, _, c in names}

    def _explain(
        self, first: int, shares: Array, slope: float, figure: float, most: int
    ) -> Evidence:
        last = first + len(shares)
        start, end = int(self.batch.spans[first, 0]), int(self.batch.spans[last - 1, 1])
        if self._terms is None:
            means = {name: float(shares @ c[first:last]) for name, c in self.columns.items()}
            outputs = [Contribution("member", n, v) for n, v in means.items() if np.isfinite(v)]
            return Evidence(False, start, end, [], 0.0, outputs)

        features = {member.name for member in self.model.members if member.features}
        members: dict[str, float] = defaultdict(float)
        items: dict[tuple[str, str], float] = defaultdict(float)
        for name, (weight, centre) in self._terms.items():
            member, _, column = name.partition(".")
            factors = slope * weight * shares
            phrases = self._phrases[name]
            parts = factors * (self.columns[name][first:last] - (0 if phrases else centre))
            members[member] += float(parts.sum())
            if phrases:
                low, high = np.searchsorted(phrases.sentence, [first, last]).tolist()
                values = phrases.values[low:high] * factors[phrases.sentence[low:high] - first]
                for phrase, value in zip(phrases.names[low:high], values.tolist(), strict=True):
                    items["phrase", phrase] += value
            elif member in features:
                items["feature", column.replace("_", " ")] += float(parts.sum())
            else:
                for text, value in zip(self.batch.sentence_texts[first:last], parts, strict=True):
                    items["sentence", f"{member}: {_opening(text)}"] += float(value)

        listed = _strongest(items, most)
        totals = [Contribution("member", name, value) for name, value in members.items()]
        baseline = Contribution("baseline", BASELINE, figure - sum(members.values()))
        rest = sum(items.values()) - sum(item.contribution for item in listed)
        return Evidence(True, start, end, [*listed, baseline], rest, [*totals, baseline])


def _strongest(items: dict[tuple[str, str], float], most: int) -> list[Contribution]:
    """Pick the largest terms, leaving room for phrases, which are small beside the others."""
    ranked = sorted((item for item in items.items() if item[1]), key=lambda item: -abs(item[1]))
    others = [item for item in ranked if item[0][0] != "phrase"][: most // 2]
    phrases = [item for item in ranked if item[0][0] == "phrase"][: most - len(others)]
    chosen = sorted(others + phrases, key=lambda item: -abs(item[1]))
    return [Contribution(kind, name, value) for (kind, name), value in chosen]  # type: ignore[arg-type]


def _opening(text: str) -> str:
    return text if len(text) <= _QUOTED_CHARS else text[: _QUOTED_CHARS - 3] + "..."
