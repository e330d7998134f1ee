"""Hashed n-grams and style features under a linear combiner."""

from whowrote.combiners.stack import Stack
from whowrote.curation.polishing import without_light_corrections
from whowrote.curation.splicing import with_hybrids
from whowrote.dataset import Dataset
from whowrote.errors import UsageError
from whowrote.members.ngrams import NGrams
from whowrote.members.style import Style
from whowrote.training import Recipe


def curate(data: Dataset) -> Dataset:
    """Drop light corrections, and add hybrids."""
    return with_hybrids(without_light_corrections(data))


def recipe(bits: int = 22) -> Recipe:
    """Return the recipe, with `2 ** bits` n-gram buckets."""
    if not 8 <= bits <= 26:
        raise UsageError(f"The setting bits must be from 8 to 26, not {bits}.")
    return Recipe("fast", [NGrams(bits), Style()], Stack(), prepare=curate)
