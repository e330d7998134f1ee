"""Ranks the same unseen texts with every shipped model and peer: `python -m experiments.compare`.

Prints AUROC and recall at 1% false positives, with every source and label weighted equally.
"""

import argparse
from dataclasses import replace

import numpy as np

from benchmarks import peers
from benchmarks.harness import CORPUS
from experiments.ranking import ranking
from experiments.sampling import each_source
from whowrote import Detector
from whowrote.arrays import segment_means
from whowrote.dataset import Dataset
from whowrote.members.surprise import Surprise
from whowrote.reading.labelled import read_labelled


def binoculars(batch):
    """Return the score of Hans et al., 2024, negated: the base model observes its Instruct twin."""
    columns = Surprise(model=Surprise.twin, twin=Surprise.model).columns(batch)
    surprise, cross_entropy = (
        segment_means(columns[name], batch.words, batch.sentences.bounds)
        for name in ("surprise", "cross_entropy")
    )
    return -surprise / cross_entropy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--per-source", type=int, default=40)
    parser.add_argument("--words", type=int, default=200, help="each text is cut to this length")
    arguments = parser.parse_args()

    data = read_labelled([CORPUS / "unseen"])
    plain = np.isin(data.column("label"), ["human", "machine"]) & (data.column("attack") == "")
    sample = each_source(data.subset(np.flatnonzero(plain)), arguments.per_source).examples
    texts = [" ".join(example.text.split()[: arguments.words]) for example in sample]
    data = Dataset(replace(e, text=t, sentences=None) for e, t in zip(sample, texts, strict=True))
    batch, machines = data.batch, np.sum(data.column("label") == "machine")
    scores = {
        name: Detector.load(name).judge(batch).scalars["score"]
        for name in ("fast", "default", "deep")
    }
    scores["Binoculars"] = binoculars(batch)
    scores |= {"RoBERTa": peers.roberta()(texts), "zippy": peers.zippy()(texts)}

    print(f"{len(data) - machines} human and {machines} machine texts")
    for name, score in scores.items():
        print(f"{name:12}{ranking(score, data)}")


if __name__ == "__main__":
    main()
