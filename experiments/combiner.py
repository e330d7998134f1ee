"""Tries further members in `default`'s combiner: `python -m experiments.combiner HELD_OUT`.

HELD_OUT names the sources that the shipped encoder never saw. The combiner is fitted on some of
them and judged on the others, in turn. Needs the `ensemble` extra.
"""

import sys

import numpy as np

from benchmarks.harness import CORPUS
from experiments.ranking import ranking
from whowrote import recipes
from whowrote.arrays import segment_elements, segment_means
from whowrote.combiners.stack import Stack
from whowrote.estimators import LinguisticFeatures
from whowrote.features.passages import Passages
from whowrote.folds import by_source
from whowrote.members.alta import Delta, Entropy, Readability, WordCounts
from whowrote.model import columns_of
from whowrote.reading.labelled import read_labelled
from whowrote.training import hold_out

PAPER_TEXTS = 12_000


def left_out_scores(columns, data):
    """Return each text's mean log-odds under a combiner that never saw its source."""
    bounds, scores = data.batch.sentences.bounds, np.zeros(len(data))
    for fold in by_source(data):
        seen, new = (
            {name: column[segment_elements(bounds, rows)] for name, column in columns.items()}
            for rows in fold
        )
        batch = data.batch.subset(fold.held)
        logits = Stack().fit(seen, data.subset(fold.train)).combine(new, batch).logit
        scores[fold.held] = segment_means(logits, batch.words, batch.sentences.bounds)
    return scores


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


def main(held_out):
    recipe = recipes.build("default", {"encoder": "default", "held_out": held_out})
    data = recipe.prepare(read_labelled([CORPUS / "train", CORPUS / "dev"]))
    folds = recipe.folds(data)
    held = hold_out(recipe.members, data, folds, recipe.fitted)

    def report(name, columns):
        print(f"{name:24}{ranking(left_out_scores(columns, held.data), held.data)}", flush=True)

    report("default", held.columns)
    for member in ("encoder", "ngrams"):
        report(f"without {member}", {n: c for n, c in held.columns.items() if member not in n})
    for name, columns in candidates(data.subset(folds[0].train), held.data.batch):
        report(f"with {name}", held.columns | columns)


if __name__ == "__main__":
    main(*sys.argv[1:])
