"""Tags and dependency trees from spaCy, reduced to what the features need."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import joblib

from whowrote.errors import MissingExtraError, require
from whowrote.progress import track
from whowrote.text.wordlists import FUNCTION_WORDS

MODEL = "en_core_web_sm"
_FUNCTION_WORDS = frozenset(FUNCTION_WORDS.split())
# A sentence is tagged up to here; only a run of junk or a user's own split is any longer.
_LONGEST = 20_000
_CHUNK = 500
# Below this many characters, starting a process for each core takes longer than it saves.
_WORTH_PROCESSES = 300_000
_MOST_STRINGS = 1_000_000
_Value = TypeVar("_Value")


class Parse(NamedTuple):
    """One sentence's analysis."""

    universal_tags: list[str]
    content_lemmas: list[str]
    depth: int  # edges from the root to the deepest word
    passives: int


def require_spacy() -> None:
    """Raise an error that gives the install command unless spaCy and its model are there."""
    require("ensemble", "spacy")
    if find_spec(MODEL) is None:
        raise MissingExtraError(
            f"This needs spaCy's English model. Run: python -m spacy download {MODEL} "
            f"(conda-forge has it as spacy-model-{MODEL})"
        )


def penn_tags(sentences: Sequence[str]) -> list[str]:
    """Return each sentence's Penn Treebank tags, joined by spaces."""
    return _on_every_core(_tag, sentences, "Tagging")


def parse(sentences: Sequence[str]) -> list[Parse]:
    """Parse each sentence."""
    return _on_every_core(_parse, sentences, "Parsing")


def _on_every_core(
    work: Callable[[list[str]], list[_Value]], sentences: Sequence[str], description: str
) -> list[_Value]:
    require_spacy()
    texts = [sentence[:_LONGEST] for sentence in sentences]
    chunks = [texts[at : at + _CHUNK] for at in range(0, len(texts), _CHUNK)]
    if sum(map(len, texts)) < _WORTH_PROCESSES:
        return list(chain.from_iterable(map(work, chunks)))
    done = joblib.Parallel(-1, return_as="generator")(map(joblib.delayed(work), chunks))
    return [
        value for part, _ in zip(done, track(chunks, description), strict=True) for value in part
    ]


@cache
def _load() -> Any:
    import spacy

    return spacy.load(MODEL, exclude=["ner", "senter"])


def _pipeline() -> Any:
    # spaCy remembers every word that it meets, so a long run starts afresh now and then.
    if len(_load().vocab.strings) > _MOST_STRINGS:
        _load.cache_clear()
    return _load()


def _tag(texts: list[str]) -> list[str]:
    unused = ["parser", "attribute_ruler", "lemmatizer"]
    documents = _pipeline().pipe(texts, batch_size=64, disable=unused)
    return [" ".join(token.tag_ for token in document) for document in documents]


def _parse(texts: list[str]) -> list[Parse]:
    return [
        Parse(
            [token.pos_ for token in document],
            [
                token.lemma_.lower()
                for token in document
                if token.is_alpha and token.lower_ not in _FUNCTION_WORDS
            ],
            max((sum(1 for _ in token.ancestors) for token in document), default=0),
            sum(token.dep_ == "nsubjpass" for token in document),
        )
        for document in _pipeline().pipe(texts, batch_size=64)
    ]
