"""Ranks the same unseen texts with every shipped model and peer: `python -m experiments.compare`.

Prints AUROC and recall at 1% false positives, with every source and label weighted equally.
"""

import argparse
from dataclasses import replace

import numpy as np

from benchmarks import peers
from benchmarks.harness import CORPUS
from experiments.ranking import ranking
from whowrote import Detector
from whowrote.arrays import segment_means
from whowrote.curation.weights import cells
from whowrote.dataset import Dataset
from whowrote.reading.labelled import read_labelled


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
    data = Dataset(
        replace(data.examples[r], text=t, sentences=None) for r, t in zip(rows, texts, strict=True)
    )
    batch, machines = data.batch, np.sum(labels[rows] == "machine")
    judged = {name: Detector.load(name).judge(batch) for name in ("fast", "default", "deep")}
    scores = {name: decisions.scalars["score"] for name, decisions in judged.items()}
    surprise, cross_entropy = (
        segment_means(judged["deep"].columns[name], batch.words, batch.sentences.bounds)
        for name in ("surprise.twin_surprise", "surprise.cross_entropy")
    )
    scores["Binoculars"] = -surprise / cross_entropy
    scores |= {"RoBERTa": peers.roberta()(texts), "zippy": peers.zippy()(texts)}

    print(f"{len(rows) - machines} human and {machines} machine texts")
    for name, score in scores.items():
        print(f"{name:12}{ranking(score, data)}")


if __name__ == "__main__":
    main()
