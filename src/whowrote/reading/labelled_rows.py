"""Labelled examples from the rows of a table."""

import json
import unicodedata
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from whowrote.dataset import LABELS, PARTLY_MACHINE, Example
from whowrote.errors import InputError
from whowrote.tables.rows import Rows, find_column, keyword, missing_column
from whowrote.tables.texts import Passage, passages
from whowrote.tables.values import as_text

LABEL_NAMES = {label: label for label in LABELS} | {"ai": "machine", "llm": "machine"}
_TRUE, _FALSE = ("1", "1.0", "true"), ("0", "0.0", "false")
_FLAGS = dict.fromkeys(_TRUE, "machine") | dict.fromkeys(_FALSE, "human")
_NAMED = ("id", "source", "group", "domain", "generator", "attack")
_OTHER_NAMES = {"generator": ["model"]}  # SemEval's


def examples_of(
    rows: Rows,
    source: str,
    text_column: str | None,
    label_column: str | None,
    default_label: str | None,
    skip: Callable[[str], None],
) -> Iterator[Example]:
    """Yield an example for each usable row, and tell `skip` what is wrong with the others."""
    label_name = find_column(rows.names, [label_column or "label"])
    cells = {
        name: rows.column(find_column(rows.names, [name, *_OTHER_NAMES.get(name, [])]))
        for name in (*_NAMED, "non_native", "machine_spans", "sentences")
    }
    labels = rows.column(label_name)
    for row, found in enumerate(passages(rows, text_column)):
        place = f"Row {rows.numbers[row]}"
        if found.fault or not found.text.strip():
            skip(found.fault or f"{place} has no text.")
            continue
        given = as_text(labels[row]).strip()
        if found.sentence_labels:
            label, spans = _from_sentences(found, place)
        elif label_name is None and (label_column or not default_label):
            raise missing_column(rows.names, label_column or "label", "--label-column")
        else:
            label = _label(given, place, label_name or "") if given else default_label or ""
            spans = _spans(cells["machine_spans"][row], found.text)
        if not label:
            skip(f"{place} has no label.")
        elif label in PARTLY_MACHINE and spans is None:
            skip(f"{place} is {label}, so it needs machine_spans: [start, end] pairs in its text.")
        else:
            named: dict[str, Any] = {name: _name(cells[name][row]) for name in _NAMED}
            named["source"] = named["source"] or source
            named["domain"] = keyword(named["domain"])
            split = found.sentences or _spans(cells["sentences"][row], found.text)
            ordered = split and all(one <= other for one, other in pairwise(split))
            yield Example(
                found.text,
                label,
                spans or (),
                split if ordered else None,
                non_native=keyword(cells["non_native"][row]) in (*_TRUE, "yes"),
                **named,
            )


def _name(value: Any) -> str:
    """Spell a name one way, so that a group stays whole: a spreadsheet may store 12 as 12.0."""
    text = unicodedata.normalize("NFKC", as_text(value)).strip()
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def _label(value: Any, place: str, column: str = "") -> str:
    word = keyword(value).rstrip(".")
    if word in _FLAGS and "human" in keyword(column):
        raise InputError(
            f"column {column!r} holds {value!r}, and 1 or true would be read as machine. "
            "Write the labels as 'human' and 'machine'."
        )
    if label := LABEL_NAMES.get(word) or _FLAGS.get(word):
        return label
    raise InputError(
        f"{place} has the unknown label {str(value)[:40]!r}. "
        f"Use one of {', '.join(LABELS)}, or 0 for human and 1 for machine."
    )


def _from_sentences(found: Passage, place: str) -> tuple[str, list[tuple[int, int]] | None]:
    labelled = zip(found.sentences or (), found.sentence_labels or (), strict=True)
    spans = [span for span, label in labelled if _label(label, place) != "human"]
    if 0 < len(spans) < len(found.sentences or ()):
        return "mixed", spans
    return "machine" if spans else "human", None


def _spans(cell: Any, text: str) -> list[tuple[int, int]] | None:
    """Return offsets given as a list or as JSON text, or None unless all lie within the text."""
    try:
        pairs = json.loads(cell) if isinstance(cell, str) else cell
        spans = [(int(start), int(end)) for start, end in pairs]
    except (TypeError, ValueError, OverflowError, RecursionError):
        return None
    return spans if all(0 <= start <= end <= len(text) for start, end in spans) else None
