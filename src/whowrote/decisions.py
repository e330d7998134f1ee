"""The verdict rules, applied to a whole batch at once."""

from dataclasses import dataclass

import numpy as np

from whowrote.arrays import Array, Columns, segment_means, segment_sums, sigmoid
from whowrote.model import Model
from whowrote.text.batch import Batch

MACHINE_SHARE = 0.8


@dataclass(frozen=True)
class Decisions:
    """`scalars` and `best` have a row per document, the rest a row per sentence."""

    scalars: Columns  # by `SCALAR_FIELDS`; `p_value` is NaN where there is none
    probability: Array
    flagged: Array
    columns: Columns
    words: Array  # the weight that each sentence had in the score
    best: Array  # the first and past-the-last sentence of the passage that gave the score


def decide(model: Model, batch: Batch, rate: float) -> Decisions:
    """Judge every document at a false-positive rate."""
    calibration, screening = model.calibration, batch.screening
    bounds, document = batch.sentences.bounds, batch.document_of
    if len(batch.sentences):
        columns = model.columns(batch)
        logits, probability = model.combiner.combine(columns, batch)
    else:
        columns, logits, probability = {}, np.zeros(0), np.zeros(0)

    judged = screening.judged_words > 0
    # A document that cannot be judged still gets a score, from all that it has.
    words = batch.words * (screening.judged | ~judged[document])
    scan = calibration.scale.scan(logits, words, bounds)
    shift, threshold = calibration.shift(screening.judged_words), calibration.threshold(rate)
    excess = scan.z - shift
    score = scan.z + calibration.scale.offset(segment_sums(words, bounds))
    accused = judged & (excess > threshold)

    significant = screening.judged & (scan.peak - shift[document] > threshold)
    flagged = _runs_touching(screening.judged & (probability >= 0.5), significant, document)
    unmarked = accused & (segment_means(flagged, words, bounds) == 0)
    flagged |= significant & unmarked[document] & (scan.peak == scan.z[document])
    share = segment_means(flagged, words, bounds)

    verdict = np.full(len(batch), "inconclusive", object)
    verdict[judged & (score < calibration.cleared_below)] = "human"
    verdict[accused] = np.where(share[accused] >= MACHINE_SHARE, "machine", "mixed")
    reason = screening.reasons.copy()
    reason[judged & (verdict == "inconclusive")] = "weak_evidence"
    plain = sigmoid(segment_means(logits, batch.words, bounds))
    scalars = {
        "verdict": verdict,
        "reason": reason,
        "score": score,
        "probability": np.where(scan.best[:, 1] > scan.best[:, 0], plain, 0.0),
        "p_value": np.where(
            judged & (not calibration.caveat), calibration.p_values(excess), np.nan
        ),
        "machine_share": share,
        "words": screening.judged_words,
    }
    return Decisions(scalars, probability, flagged, columns, words, scan.best)


def _runs_touching(likely: Array, significant: Array, document: Array) -> Array:
    """Keep the runs of likely sentences that reach into a passage which is flagged on its own."""
    run = np.cumsum(~likely | (np.diff(document, prepend=-1) > 0))
    return likely & (np.bincount(run, likely & significant)[run] > 0)
