"""Takes a score apart into the terms that made it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whowrote.arrays import MIXERS, Array, Columns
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
        slope = float(self.model.calibration.scale.slope(total))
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
        others: list[Contribution] = []
        spans, values = [], []
        for name, (weight, centre) in self._terms.items():
            member, _, column = name.partition(".")
            factors = slope * weight * shares
            phrases = self._phrases[name]
            parts = factors * (self.columns[name][first:last] - (0 if phrases else centre))
            members[member] += float(parts.sum())
            if phrases:
                own = slice(*np.searchsorted(phrases.sentence, [first, last]))
                spans.append((phrases.first[own], phrases.last[own]))
                values.append(phrases.values[own] * factors[phrases.sentence[own] - first])
            elif member in features:
                others.append(Contribution("feature", column.replace("_", " "), float(parts.sum())))
            else:
                for at in _largest(parts, most):
                    opening = _opening(self.batch.sentence_texts[first + at])
                    others.append(
                        Contribution("sentence", f"{member}: {opening}", float(parts[at]))
                    )

        # Phrases are small beside the other terms, so half the room is kept for them.
        listed = sorted(others, key=_weakness)[: most // 2]
        if values:
            firsts, lasts = np.concatenate(spans, axis=1)
            listed += self._top_phrases(firsts, lasts, np.concatenate(values), most - len(listed))
        listed.sort(key=_weakness)
        totals = [Contribution("member", name, value) for name, value in members.items()]
        baseline = Contribution("baseline", BASELINE, figure - sum(members.values()))
        rest = sum(members.values()) - sum(item.contribution for item in listed)
        return Evidence(True, start, end, [*listed, baseline], rest, [*totals, baseline])

    def _top_phrases(
        self, first: Array, last: Array, values: Array, most: int
    ) -> list[Contribution]:
        """Add up the occurrences of each phrase, and name the largest sums."""
        tokens = self.batch.tokens
        keys = np.zeros(len(first), np.uint64)
        for step in range((last - first).max(initial=0) + 1):
            longer = keys * MIXERS[0] + tokens.hashes[np.minimum(first + step, last)]
            keys = np.where(first + step <= last, longer, keys)
        _, example, phrase = np.unique(keys, return_index=True, return_inverse=True)
        sums = np.bincount(phrase, values)
        text = self.batch.clean_texts[0]
        starts, ends = tokens.start[first[example]], tokens.end[last[example]]
        return [
            Contribution("phrase", text[starts[n] : ends[n]], float(sums[n]))
            for n in _largest(sums, most)
        ]


def _largest(values: Array, most: int) -> Array:
    return np.argsort(-np.abs(values), kind="stable")[: min(most, np.count_nonzero(values))]


def _weakness(item: Contribution) -> float:
    return -abs(item.contribution)


def _opening(text: str) -> str:
    return text if len(text) <= _QUOTED_CHARS else text[: _QUOTED_CHARS - 3] + "..."
