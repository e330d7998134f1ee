"""The light members and an encoder under one combiner."""

from functools import partial

import numpy as np

from whowrote import store
from whowrote.arrays import segment_sums
from whowrote.combiners.stack import Stack
from whowrote.curation.weights import cells
from whowrote.dataset import Dataset
from whowrote.errors import UsageError
from whowrote.folds import Fold, by_source, without_sources
from whowrote.members.encoder import AdaptedEncoder, Encoder
from whowrote.members.ngrams import NGrams, OwnNGrams
from whowrote.members.style import Style
from whowrote.recipes.fast import curate
from whowrote.training import Recipe

_MISS_RATE = 0.04


def combiner() -> Stack:
    """Return the unfitted combiner, wary because the encoder is much the surest member."""
    return Stack(wary=True)


def recipe(
    base: str = "",
    steps: int = Encoder.steps,
    encoder: str = "",
    held_out: str = "",
    held_words: int = 140_000,
) -> Recipe:
    """Adapt the shipped model to the data, or build a new one.

    `base` names a Hub encoder or a folder to fine-tune for `steps` steps; `encoder` instead
    names a model whose encoder is taken as it is. Either way the encoder is too costly to fit
    once a fold, so one set of sources is held out for the combiner and the thresholds:
    `held_out`, with commas between, of which about `held_words` human words each are read.
    """
    if not base and not encoder:
        shipped = store.load("default")
        members = [OwnNGrams(), Style(), AdaptedEncoder.around(shipped.member(Encoder))]
        return Recipe(
            "default",
            members,
            combiner(),
            prepare=curate,
            fitted=[shipped.member(NGrams)],
            fitted_sources=shipped.sources,
            miss_rate=_MISS_RATE,
        )
    if base and encoder:
        raise UsageError("Set `base` to train an encoder, or `encoder` to reuse one, not both.")
    return Recipe(
        "default",
        [NGrams(), Style(), *([Encoder(base, steps)] if base else [])],
        combiner(),
        partial(_one_fold, sources=held_out, words=held_words),
        curate,
        fitted=[store.load(encoder).member(Encoder)] if encoder else [],
        miss_rate=_MISS_RATE,
    )


def _one_fold(data: Dataset, sources: str, words: int) -> list[Fold]:
    train, held = without_sources(data, sources.split(",")) if sources else by_source(data)[0]
    held = np.random.default_rng(0).permutation(held)
    labels = data.column("label")[held]
    # Thresholds rest on the rarest human texts, so people get most of the reading.
    cost = segment_sums(data.batch.words, data.batch.sentences.bounds)[held]
    cost *= np.where(labels == "human", 1, 3)
    cell, kept = cells(data.column("source")[held], labels), np.zeros(len(held), bool)
    for number in np.unique(cell):
        own = cell == number
        kept[own] = np.cumsum(cost[own]) - cost[own] < words
    return [Fold(train, np.sort(held[kept]))]
