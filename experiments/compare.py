"""Ranks the same unseen texts with every shipped model and peer: `python -m experiments.compare`.

Prints AUROC and recall at 1% false positives, with every source and label weighted equally.
"""

import argparse

import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve

from benchmarks import peers
from benchmarks.harness import CORPUS
from whowrote import Detector
from whowrote.arrays import segment_means
from whowrote.curation.weights import cells
from whowrote.reading.labelled import read_labelled
from whowrote.text.batch import Batch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--per-source", type=int, default=40)
    parser.add_argument("--words", type=int, default=200, help="each text is cut to this length")
    arguments = parser.parse_args()

    data = read_labelled([CORPUS / "unseen"])
    labels = data.column("label")
    long_enough = np.array([len(text.split()) >= 50 for text in data.batch.texts])
    usable = np.isin(labels, ["human", "machine"]) & (data.column("attack") == "") & long_enough
    cell, random = cells(data.column("source"), labels), np.random.default_rng(0)
    pools = [np.flatnonzero(usable & (cell == number)) for number in np.unique(cell)]
    count = arguments.per_source
    rows = np.concatenate([random.choice(p, count, False) for p in pools if len(p) >= count])
    texts = [" ".join(data.batch.texts[row].split()[: arguments.words]) for row in rows]
    truth = labels[rows] == "machine"

    batch = Batch(texts)
    judged = {name: Detector.load(name).judge(batch) for name in ("fast", "default", "deep")}
    scores = {name: decisions.scalars["score"] for name, decisions in judged.items()}
    surprise, cross_entropy = (
        segment_means(judged["deep"].columns[name], batch.words, batch.sentences.bounds)
        for name in ("surprise.twin_surprise", "surprise.cross_entropy")
    )
    scores["Binoculars"] = -surprise / cross_entropy
    scores |= {"RoBERTa": peers.roberta()(texts), "zippy": peers.zippy()(texts)}

    print(f"{(~truth).sum()} human and {truth.sum()} machine texts")
    for name, score in scores.items():
        false_rate, recall, _ = roc_curve(truth, score)
        print(f"{name:12}{roc_auc_score(truth, score):.3f}  {recall[false_rate <= 0.01].max():.3f}")


if __name__ == "__main__":
    main()
