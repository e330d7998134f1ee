"""Turns scores into false-alarm rates, from people's texts that the scoring model never saw."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from whowrote.arrays import Array, bounds_of, segment_elements, segment_sums
from whowrote.curation.weights import by_source
from whowrote.dataset import WHOLLY_MACHINE, Dataset
from whowrote.errors import InputError
from whowrote.folds import SOURCE_FOLDS
from whowrote.passages import Scale

DEFAULT_RATE = 0.005
RATES = (0.999, 0.9, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 5e-4, 1e-4)
_CONFIDENCE = 0.95
_BANDS = np.array([0, 80, 160, 320, 640])
_JOINED_WORDS = (1500, 5000, 20_000)
_BAND_TEXTS, _JOINED_TEXTS = 300, 30
_BAND_QUANTILE = 0.98
_GROWTH_PAST_LONGEST = 0.15
_MOST_CLEARED = 0.95


def supported_rate(texts: int) -> float:
    """Return the lowest rate that so many texts can vouch for, with 95% confidence."""
    return 1 - math.pow(1 - _CONFIDENCE, 1 / max(texts, 1))


def texts_needed(rate: float) -> int:
    """Return how many human texts it takes to vouch for a rate."""
    return math.ceil(math.log(1 - _CONFIDENCE) / math.log(1 - rate))


@dataclass(frozen=True)
class Calibration:
    """Thresholds on the excess of a document's z over the shift for its length."""

    scale: Scale
    lengths: list[float]
    shifts: list[float]
    thresholds: list[float]  # one for each of RATES
    cleared_below: float  # a score
    lowest_rate: float
    human_texts: int
    caveat: str | None  # why no rate is promised

    def shift(self, words: Array) -> Array:
        """Return how much higher people's scores run at each length."""
        logs, knots = np.log(np.maximum(words, 1)), np.log(self.lengths)
        beyond = np.maximum(logs - max(knots[-1], np.log(_BANDS[-1])), 0)
        return np.interp(logs, knots, self.shifts) + _GROWTH_PAST_LONGEST * beyond

    def threshold(self, rate: float) -> float:
        """Return the excess above which a text is flagged."""
        return float(np.interp(-np.log(rate), -np.log(RATES), self.thresholds))

    def p_values(self, excess: Array) -> Array:
        """Return how often a person's text has at least this excess; never less than is known."""
        rates = np.exp(np.interp(excess, self.thresholds, np.log(RATES), left=0))
        return np.maximum(rates, self.lowest_rate)

    @classmethod
    def fit(
        cls, logits: Array, data: Dataset, *, sources_unseen: bool, margin: float, miss_rate: float
    ) -> Self:
        """Fit to held-out log-odds.

        New kinds of writing are taken to raise `margin` times the false alarms seen here.
        At most `miss_rate` of the machine texts are called human.
        """
        batch, bounds = data.batch, data.batch.sentences.bounds
        judged = batch.words * batch.screening.judged
        real = ~data.column("synthetic") & (batch.screening.judged_words > 0)
        humans = real & (data.column("label") == "human")
        machines = real & np.isin(data.column("label"), WHOLLY_MACHINE)
        caveat = _caveat(data, humans, sources_unseen)

        def side(whole: Array, machine: bool) -> tuple[Array, Array]:
            if whole.sum() >= _JOINED_TEXTS:
                return judged * whole[batch.document_of], by_source(data) * whole
            # With few whole texts, each text's sentences of this label stand in for one.
            words = batch.words * (data.sentence_labels == machine)
            return words, by_source(data) * (segment_sums(words, bounds) > 0)

        words, weights = side(humans, False)
        scale = Scale.fit(logits, words, bounds, weights)
        totals, scores = segment_sums(words, bounds), scale.scan(logits, words, bounds).z
        lengths, shifts = _ordinary_shifts(scores, totals, weights)
        if not caveat:
            for length in _JOINED_WORDS:
                order, joined = _join(data, humans, length)
                if len(joined) > _JOINED_TEXTS and length > lengths[-1]:
                    long_scores = scale.scan(logits[order], words[order], joined).z
                    lengths.append(length)
                    shifts.append(max(shifts[-1], float(np.quantile(long_scores, _BAND_QUANTILE))))
        count = int(np.count_nonzero(weights))
        lowest = max(supported_rate(count), RATES[-1])
        draft = cls(scale, lengths, shifts, [], 0.0, lowest, int(humans.sum()), caveat)

        excess = scores - draft.shift(totals)
        thresholds = _quantile(excess, (1 - np.array(RATES)) ** (1 / margin), weights)
        # Past the highest human score, the tail is taken to go on falling as it did before.
        tail = np.diff(_quantile(excess, np.array([0.8, 0.98]), weights))[0] / np.log(10)
        thresholds += tail * np.maximum(np.log(margin / (count * np.array(RATES))), 0)

        machine_words, machine_weights = side(machines, True)
        machine_scores = scale.scan(logits, machine_words, bounds).z
        machine_scores += scale.offset(segment_sums(machine_words, bounds))
        cleared = min(
            _quantile(machine_scores, miss_rate, machine_weights),
            _quantile(scores + scale.offset(totals), _MOST_CLEARED, weights),
        )
        return replace(draft, thresholds=_rising(thresholds), cleared_below=float(cleared))

    def refitted(self, scores: Array, words: Array, rate: float) -> Self:
        """Refit to a user's known-human texts; too few to vouch for `rate` can only tighten."""
        from scipy.stats import binom

        if not len(scores):
            raise InputError("None of the texts is English prose long enough to judge.")
        excess = np.sort(scores - self.scale.offset(words) - self.shift(words))[::-1]
        rates, lowest = np.array(RATES), supported_rate(len(excess))
        if lowest > rate:
            observed = excess[(rates * len(excess)).astype(int)]
            return replace(self, thresholds=_rising(np.maximum(self.thresholds, observed)))
        # The most texts that may lie above a threshold which holds with 95% confidence.
        allowed = binom.ppf(1 - _CONFIDENCE, len(excess), rates).astype(int) - 1
        own = np.where(allowed >= 0, excess[allowed], np.maximum(self.thresholds, excess[0]))
        # Lengths that the texts do not cover keep thresholds at least as strict as before.
        loosened = max(float(np.max(self.thresholds - own, where=rates <= 0.05, initial=0)), 0)
        shortest, longest = words.min() / 1.5, words.max() * 1.5
        knots = np.union1d(self.lengths, [shortest / 1.2, shortest, longest, longest * 1.2])
        outside = (knots < shortest) | (knots > longest)
        return replace(
            self,
            lengths=knots.tolist(),
            shifts=(self.shift(knots) + loosened * outside).tolist(),
            thresholds=_rising(own),
            lowest_rate=max(min(lowest, 1 if self.caveat else self.lowest_rate), RATES[-1]),
            human_texts=len(excess),
            caveat=None,
        )


def _quantile(values: Array, levels: Array | float, weights: Array) -> Array:
    kept = weights > 0
    return np.quantile(values[kept], levels, weights=weights[kept], method="inverted_cdf")


def _rising(thresholds: Array) -> list[float]:
    return list(map(float, np.maximum.accumulate(thresholds) + 1e-9 * np.arange(1, len(RATES) + 1)))


def _caveat(data: Dataset, humans: Array, sources_unseen: bool) -> str | None:
    count, needed = int(humans.sum()), texts_needed(DEFAULT_RATE)
    if not (data.column("label") == "human").any():
        cause = "it was trained without wholly human documents"
    elif count < needed:
        cause = f"it was checked on {count} human texts, and a promise takes {needed}"
    elif not sources_unseen or len(set(data.column("source")[humans])) < SOURCE_FOLDS:
        cause = f"it was not checked on {SOURCE_FOLDS} or more human sources new to it"
    else:
        return None
    return f"This model promises no false-alarm rate: {cause}."


def _ordinary_shifts(
    scores: Array, words: Array, weights: Array
) -> tuple[list[float], list[float]]:
    band = np.digitize(words, _BANDS)
    bands = [weights * (band == number) for number in np.unique(band)]
    bands = [inside for inside in bands if np.count_nonzero(inside) >= _BAND_TEXTS] or [weights]
    lengths = [float(_quantile(words, 0.5, inside)) for inside in bands]
    return lengths, [float(_quantile(scores, _BAND_QUANTILE, inside)) for inside in bands]


def _join(data: Dataset, rows: Array, length: int) -> tuple[Array, Array]:
    """Chain each source's texts, a group at a time, into long documents of sentences."""
    sources, sentences = data.column("source"), data.batch.sentences.bounds
    documents = []
    for source in np.unique(sources[rows]):
        own = np.flatnonzero(rows & (sources == source))
        own = own[np.argsort(data.groups[own], kind="stable")]
        number = np.cumsum(data.batch.screening.judged_words[own]) // length
        # At most twenty from each source, so that the large ones do not decide alone.
        documents += [own[number == n] for n in range(min(number[-1], 20)) if n in number]
    parts = [segment_elements(sentences, document) for document in documents]
    return np.concatenate([np.zeros(0, np.int64), *parts]), bounds_of(map(len, parts))
