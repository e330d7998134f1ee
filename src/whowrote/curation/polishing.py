"""Tells a model's light correction of a person's text from its rewrite."""

import re

import numpy as np

from whowrote.arrays import Array
from whowrote.dataset import Dataset

_MOST_KEPT_IN_REWRITE = 0.5
_WORD = re.compile(r"\w+")


def _trigrams(text: str) -> set[tuple[str, ...]]:
    words = _WORD.findall(text.lower())
    return set(zip(words, words[1:], words[2:], strict=False))


def light_corrections(data: Dataset) -> Array:
    """Mark the `polished` texts that keep over half the word triples of their group's original."""
    originals: dict[int, list[str]] = {}
    for example, group in zip(data.examples, data.groups, strict=True):
        if example.label == "human":
            originals.setdefault(group, []).append(example.text)
    light = np.zeros(len(data), bool)
    for row in np.flatnonzero(data.column("label") == "polished"):
        polished = _trigrams(data.examples[row].text)
        kept = polished & _trigrams(" ".join(originals.get(data.groups[row], ())))
        light[row] = len(kept) > _MOST_KEPT_IN_REWRITE * len(polished)
    return light


def without_light_corrections(data: Dataset) -> Dataset:
    """Drop what is still a person's wording: calling it a machine's would teach false alarms."""
    translated = np.array(["translation" in example.attack for example in data.examples], bool)
    polished = data.column("label") == "polished"
    return data.subset(np.flatnonzero(~light_corrections(data) & ~(polished & translated)))
