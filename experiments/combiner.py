"""Tries further members in `default`'s combiner: `python -m experiments.combiner HELD_OUT`.

HELD_OUT names the sources that the shipped encoder never saw. Needs the `ensemble` extra.
"""

import sys

import numpy as np

from experiments.held_out import held_out_part, report, without
from whowrote.estimators import LinguisticFeatures
from whowrote.features.passages import Passages
from whowrote.members.alta import Delta, Entropy, Readability, WordCounts
from whowrote.model import columns_of

PAPER_TEXTS = 6000


def candidates(training, batch):
    """Yield the columns of each of the papers' light members and features."""
    sample = training.subset(np.random.default_rng(0).permutation(len(training))[:PAPER_TEXTS])
    for member in (WordCounts(), Delta(), Readability(), Entropy(by_domain=False)):
        yield member.name, columns_of([member.fit(sample)], batch)
    windows = Passages.windows(batch, 150)
    features = LinguisticFeatures("counts,frequency").fit(
        sample.batch.texts, sample.column("label")
    )
    measured = features.measure(windows)
    yield "features", {name: np.nan_to_num(c)[windows.of_sentence] for name, c in measured.items()}


def main(sources):
    held, training = held_out_part("default", sources)
    report("default", held.columns, held.data)
    for member in ("encoder", "ngrams"):
        report(f"without {member}", without(member, held.columns), held.data)
    for name, columns in candidates(training, held.data.batch):
        report(f"with {name}", held.columns | columns, held.data)


if __name__ == "__main__":
    main(*sys.argv[1:])
