"""Long human documents, whole and with machine text inside: `python -m experiments.long_documents`.

Each is joined from one unseen source. About 1,000 machine-written words go in its middle.
"""

import numpy as np

from benchmarks.harness import CORPUS
from whowrote import Detector
from whowrote.reading.labelled import read_labelled

DOCUMENT_WORDS, INSERTED_WORDS = 20_000, 1000


def joined(examples, words):
    """Return a text of at least so many words from each source that has them."""
    examples = [examples[row] for row in np.random.default_rng(0).permutation(len(examples))]
    documents = []
    for source in sorted({example.source for example in examples}):
        texts = [example.text for example in examples if example.source == source]
        count = np.searchsorted(np.cumsum([len(text.split()) for text in texts]), words) + 1
        if count <= len(texts):
            documents.append("\n\n".join(texts[:count]))
    return documents


def with_insertion(detector, human, machine):
    """Return whether the verdict is `mixed`, and the shares flagged inside and outside."""
    start = human.index("\n\n", len(human) // 2) + 2
    result = detector.check(f"{human[:start]}{machine}\n\n{human[start:]}")
    flagged, sizes, inside = np.array(
        [
            (s.flagged, s.end - s.start, 0 <= s.start - start < len(machine))
            for s in result.sentences
        ]
    ).T
    shares = (np.average(flagged, weights=sizes * side) for side in (inside, 1 - inside))
    return result.verdict == "mixed", *shares


def main():
    examples = [e for e in read_labelled([CORPUS / "unseen"]).examples if not e.attack]
    humans = joined([e for e in examples if e.label == "human"], DOCUMENT_WORDS)
    machines = joined([e for e in examples if e.label == "machine"], INSERTED_WORDS)
    for name in ("fast", "default"):
        detector = Detector.load(name)
        flagged = sum(r.verdict in ("machine", "mixed") for r in detector.check_many(humans))
        found = np.array(
            [with_insertion(detector, *p) for p in zip(humans, machines, strict=False)]
        )
        mixed = found[:, 0] > 0
        inside, outside = found[mixed, 1:].mean(0)
        print(
            f"{name}: {flagged} of {len(humans)} human documents flagged; {mixed.sum()} of "
            f"{len(found)} with an insertion are mixed, with {inside:.0%} of it marked and "
            f"{outside:.1%} of the rest"
        )


if __name__ == "__main__":
    main()
