"""Groups tokens into sentences by punctuation alone, so that line breaks play no part."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whowrote.arrays import Array, bounds_of, kernel
from whowrote.text.asides import tokens_from
from whowrote.text.cleaning import STOP, Cleaned, ascii_set
from whowrote.text.tokens import ABBREVIATION, CAPITAL, NUMBER, WORD, Tokens

Span = tuple[int, int]
# Text without full stops is cut at the first punctuation mark past one size, or at the other.
_LONG_TOKENS, _MAX_TOKENS = 70, 100
_TERMINAL, _CLOSING = ascii_set(".!?"), ascii_set("\"')]")


@dataclass(frozen=True)
class Sentences:
    """The sentences of many documents, end to end."""

    tokens: Array  # sentence i holds tokens `tokens[i]:tokens[i + 1]`
    bounds: Array  # document i holds sentences `bounds[i]:bounds[i + 1]`

    def __len__(self) -> int:
        return len(self.tokens) - 1


def split(
    cleaned: Cleaned, tokens: Tokens, aside: Array, given: Sequence[Sequence[Span] | None]
) -> Sentences:
    """Split every document; one with a `given` split gets exactly those sentences."""
    firsts, bounds = np.empty(len(tokens.start), np.int64), np.zeros_like(tokens.bounds)
    _split(
        cleaned.codes, tokens.start, tokens.end, tokens.flags, tokens.bounds, aside, firsts, bounds
    )
    firsts = firsts[: bounds[-1]]
    if any(given):
        parts = np.split(firsts, bounds[1:-1])
        for document, spans in enumerate(given):
            if spans:
                starts = np.array([0, *(start for start, _ in spans[1:])])
                parts[document] = tokens_from(cleaned, tokens, document, starts)
        firsts, bounds = np.concatenate(parts), bounds_of(map(len, parts))
    return Sentences(np.append(firsts, len(tokens.start)), bounds)


@kernel
def _split(
    codes: Array,
    starts: Array,
    ends: Array,
    flags: Array,
    documents: Array,
    aside: Array,
    firsts: Array,
    bounds: Array,
) -> None:
    count = 0
    for document in range(len(documents) - 1):
        first = documents[document]
        ended = quoted = False
        words = 0
        for token in range(documents[document], documents[document + 1]):
            code, flag = min(codes[starts[token]], 128), flags[token]
            if token == documents[document]:
                begins = True
            else:
                spaced = starts[token] > ends[token - 1]
                runs_on = quoted and flag & (WORD | CAPITAL) == WORD  # "Stop!" she said
                joined = flag & CAPITAL != 0 and ends[token] - starts[token] > 1
                length = token - first
                begins = (
                    (ended and words > 0 and (spaced or joined) and not runs_on)
                    or (aside[token] != aside[token - 1] and (spaced or flag & WORD != 0))
                    or (length >= _LONG_TOKENS and spaced and flags[token - 1] & WORD == 0)
                    or length >= _MAX_TOKENS
                )
            if begins:
                firsts[count] = first = token
                count += 1
                words = 0
                ended = False
            words += flag & WORD
            if _TERMINAL[code]:
                ended, quoted = True, False
                if code == STOP and token > first:
                    before = flags[token - 1]
                    letter = ends[token - 1] - starts[token - 1] == 1
                    initial = letter and before & (WORD | NUMBER) == WORD
                    ended = not (initial or before & ABBREVIATION)
            elif _CLOSING[code]:
                quoted = True
            else:
                ended = False
        bounds[document + 1] = count
