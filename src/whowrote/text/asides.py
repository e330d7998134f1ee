"""Finds the tokens that are not the writer's own prose: quotations, code blocks, a template."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from whowrote.arrays import MIXERS, Array, bounds_of, kernel
from whowrote.text.cleaning import QUOTE, SPACE, STOP, Cleaned, clean
from whowrote.text.tokens import WORD, Tokens, tokenize

LONG_QUOTATION_WORDS = 50
TEMPLATE_RUN_WORDS = 8
_MOST_QUOTED = 0.9
_PARAGRAPH_TOKENS = 250
_FENCED = re.compile(r"```.*?```", re.DOTALL)
_BLOCK_QUOTE = re.compile(r"(?:^ {0,3}>.*\n?)+", re.MULTILINE)


def tokens_from(cleaned: Cleaned, tokens: Tokens, document: int, offsets: Array) -> Array:
    """Return the first token at or after each offset into a document's original text."""
    first, last = tokens.bounds[document : document + 2]
    return first + np.searchsorted(cleaned.origin[tokens.start[first:last]], offsets)


def find_asides(texts: Sequence[str], cleaned: Cleaned, tokens: Tokens, template: str) -> Array:
    """Return whether each token is to be left unjudged."""
    aside = np.zeros(len(tokens.start), np.bool_)
    _mark_quotations(cleaned.codes, tokens.start, tokens.flags, tokens.bounds, aside)
    for document, text in enumerate(texts):
        if spans := list(_marked_blocks(text)):
            for first, last in tokens_from(cleaned, tokens, document, np.array(spans)):
                aside[first:last] = True
    if template:
        _mark_template(tokens, template, aside)
    return aside


def _marked_blocks(text: str) -> Iterator[tuple[int, int]]:
    if "`" in text:
        yield from (block.span() for block in _FENCED.finditer(text))
    if ">" in text:
        for block in _BLOCK_QUOTE.finditer(text):
            if len(block[0].replace(">", " ").split()) >= LONG_QUOTATION_WORDS:
                yield block.span()


def _mark_template(tokens: Tokens, template: str, aside: Array) -> None:
    """Mark every run of words that the template also has, with the punctuation in and after it."""
    model = tokenize(clean([template]))
    model_words = model.hashes[model.flags & WORD > 0]
    words = np.flatnonzero(tokens.flags & WORD)
    run = min(TEMPLATE_RUN_WORDS, len(model_words))
    if not 0 < run <= len(words):
        return
    mixers = MIXERS[0] ** np.arange(run, dtype=np.uint64)
    known = sliding_window_view(model_words, run) @ mixers
    found = np.flatnonzero(np.isin(sliding_window_view(tokens.hashes[words], run) @ mixers, known))
    limits = tokens.bounds[np.searchsorted(tokens.bounds, words[found], "right")]
    within = words[found + run - 1] < limits
    ends = np.minimum(np.append(words, len(aside))[found + run], limits)
    opened = np.bincount(words[found][within], minlength=len(aside) + 1)
    closed = np.bincount(ends[within], minlength=len(aside) + 1)
    aside |= bounds_of(opened - closed)[1:-1] > 0


@kernel
def _mark_quotations(
    codes: Array, starts: Array, flags: Array, bounds: Array, aside: Array
) -> None:
    for document in range(len(bounds) - 1):
        first, last = bounds[document], bounds[document + 1]
        opened, reopened, words = -1, -1, 0
        for token in range(first, last):
            words += flags[token] & WORD
            at = starts[token]
            if codes[at] != QUOTE:
                continue
            space_before = token == first or codes[at - 1] == SPACE
            attached = token + 1 < last and starts[token + 1] == at + 1
            if space_before and attached:
                # Each paragraph of a long quotation opens with a mark, and only the last closes.
                near = token - reopened < _PARAGRAPH_TOKENS
                if not (opened >= 0 and near and codes[starts[token - 1]] == STOP):
                    opened, words = token, 0
                reopened = token
            elif opened >= 0:
                # Quotation marks around a whole text do not make it someone else's.
                whole = token - opened > _MOST_QUOTED * (last - first)
                if words >= LONG_QUOTATION_WORDS and not whole:
                    for inside in range(opened, token + 1):
                        aside[inside] = True
                opened = -1
