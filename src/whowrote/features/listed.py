"""The shares of a passage's content words that stand in word lists."""

from collections.abc import Callable, Collection, Mapping
from functools import cache

from whowrote.arrays import Columns
from whowrote.features.lexicons import LEVELS
from whowrote.features.passages import Passages, Words

Lists = Mapping[str, Collection[str]]
VOCABULARY_LISTS = ("fiction", "wikipedia")
GRADED_LISTS = (*LEVELS, "negative")


@cache
def _commonest() -> Lists:
    from wordfreq import iter_wordlist

    ranked = list(iter_wordlist("en", "large"))
    return {
        f"top_{part}_percent": frozenset(ranked[: len(ranked) * part // 100]) for part in (10, 20)
    }


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    return PorterStemmer().stem


@cache
def _stemmed(words: frozenset[str]) -> frozenset[str]:
    return frozenset(map(_stemmer(), words))


def _shares(words: Words, lists: Lists, suffix: str) -> Columns:
    return {
        f"{name}_{suffix}": words.mean([word in listed for word in words.types])
        for name, listed in lists.items()
    }


def _graded(lists: Lists) -> dict[str, frozenset[str]]:
    graded = {name: frozenset(lists[name]) for name in GRADED_LISTS}
    return {**graded, "cefr_all": frozenset().union(*(graded[level] for level in LEVELS))}


def vocabulary_features(passages: Passages, lists: Lists) -> Columns:
    """Return the shares among English's commonest words, and those of fiction and Wikipedia."""
    fields = {name: frozenset(lists[name]) for name in VOCABULARY_LISTS}
    return _shares(passages.content_words, {**_commonest(), **fields}, "share")


def stem_features(passages: Passages, lists: Lists) -> Columns:
    """Return the shares at each CEFR level and of negative opinion, by Porter stem."""
    words = passages.content_words
    stems = words._replace(types=list(map(_stemmer(), words.types)))
    stemmed = {name: _stemmed(listed) for name, listed in _graded(lists).items()}
    return _shares(stems, stemmed, "stem_share")


def lemma_features(passages: Passages, lists: Lists) -> Columns:
    """Return the shares at each CEFR level and of negative opinion, by lemma."""
    return _shares(passages.content_lemmas, _graded(lists), "lemma_share")
