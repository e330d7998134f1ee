"""How often a model's polish of a person's text is flagged: `python -m experiments.polished`."""

import numpy as np

from benchmarks.harness import CORPUS
from whowrote import Detector
from whowrote.curation.polishing import light_corrections
from whowrote.reading.labelled import read_labelled

MOST_TEXTS = 400


def main():
    data = read_labelled([CORPUS / "test"])
    light = light_corrections(data)
    rewritten = (data.column("label") == "polished") & ~light
    for kind, marked in (("light corrections", light), ("rewrites", rewritten)):
        rows = np.random.default_rng(0).permutation(np.flatnonzero(marked))[:MOST_TEXTS]
        for name in ("fast", "default"):
            verdicts = Detector.load(name).judge(data.batch.subset(rows)).scalars["verdict"]
            flagged = np.isin(verdicts, ["machine", "mixed"]).mean()
            print(f"{name}: {flagged:.1%} of {len(rows)} {kind} flagged")


if __name__ == "__main__":
    main()
