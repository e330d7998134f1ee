"""Tries to teach `default` what `deep` knows: `python -m experiments.distillation HELD_OUT`.

A ridge regression learns the surprise columns from the encoder's hidden states, which would cost
next to nothing to run. HELD_OUT names the sources that the shipped encoder never saw.
"""

import sys

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.preprocessing import scale

from experiments.held_out import held_out_part, report, without
from whowrote import store
from whowrote.arrays import segment_elements
from whowrote.folds import by_source
from whowrote.members.encoder import AdaptedEncoder, Encoder


def main(sources):
    held, _ = held_out_part("deep", sources)
    data, plain = held.data, without("surprise", held.columns)
    names = [name for name in held.columns if name not in plain]
    targets = np.column_stack([held.columns[name] for name in names])
    states = scale(AdaptedEncoder.around(store.load("default").member(Encoder)).states(data.batch))
    guesses, weights = np.zeros_like(targets), data.batch.words / data.batch.words.mean()
    for fold in by_source(data):
        seen, new = (segment_elements(data.batch.sentences.bounds, rows) for rows in fold)
        guesses[new] = (
            Ridge(1000).fit(states[seen], targets[seen], weights[seen]).predict(states[new])
        )
    report("default", plain, data)
    report("distilled", plain | dict(zip(names, guesses.T, strict=True)), data)
    report("deep", held.columns, data)


if __name__ == "__main__":
    main(*sys.argv[1:])
