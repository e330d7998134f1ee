"""Arranges an evaluation's figures as tables for people to read."""

import math
from collections.abc import Iterator
from typing import Any

from whowrote.evaluation.metrics import FIXED_RATES, recall_key
from whowrote.evaluation.report import VERDICTS
from whowrote.evaluation.table import Table

_LEVELS = {
    "documents": "Documents",
    "sentences": "Sentences",
    "mixed_sentences": "Sentences of mixed texts",
}
_FIGURES = {
    "accuracy": "Accuracy",
    "kappa": "Kappa",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "false_positive_rate": "False positives",
    "auroc": "AUROC",
    **{recall_key(rate): f"Recall at {rate:.1%} FPR" for rate in FIXED_RATES},
    "caught": "Caught",
    "false_alarm_rate": "False alarms",
}
_IN_SLICES = ("accuracy", "kappa", "auroc", "caught")
_MAX_SLICES = 25


def tables(figures: dict[str, Any]) -> Iterator[Table]:
    """Yield the overall figures, the verdicts, and each breakdown that tells texts apart."""
    levels = [level for level in _LEVELS if _count(figures[level])]
    if levels:
        yield _overall({_LEVELS[level]: figures[level] for level in levels})
    yield _verdicts(figures["verdicts"])
    for kind, slices in figures["by"].items():
        for level in ("documents", "sentences"):
            filled = {name: both[level] for name, both in slices.items() if _count(both[level])}
            if any(_count(one) < _count(figures[level]) for one in filled.values()):
                yield _breakdown(f"{_LEVELS[level]} by {kind}", kind, filled)


def _count(measured: dict[str, Any]) -> int:
    return measured["human"] + measured["machine"]


def _with_interval(value: float, interval: list[float] | None) -> str | float:
    if math.isnan(value) or not interval:
        return value
    return f"{value:.3f} ({interval[0]:.3f}, {interval[1]:.3f})"


def _figure(measured: dict[str, Any], name: str) -> str | float:
    return _with_interval(measured[name], measured["intervals"].get(name))


def _overall(levels: dict[str, dict[str, Any]]) -> Table:
    rows = [
        [side.title(), *(one[side] for one in levels.values())] for side in ("human", "machine")
    ]
    rows += [
        [title, *(_figure(one, name) for one in levels.values())]
        for name, title in _FIGURES.items()
    ]
    note = (
        "Accuracy to false positives use the plain two-way decision; caught and false alarms use "
        "the verdict. Documents are those labelled human or machine; polished texts are only in "
        "the next table. In brackets: 95% intervals."
    )
    return Table("Overall", ["Figure", *levels], rows, note)


def _verdicts(labels: dict[str, dict[str, Any]]) -> Table:
    rows = [
        [
            label,
            shares["texts"],
            *(shares[verdict] for verdict in VERDICTS),
            _with_interval(shares["flagged"], shares["flagged_interval"]),
            shares["two_way_machine"],
        ]
        for label, shares in labels.items()
    ]
    return Table("Verdicts by label", ["Label", "Texts", *VERDICTS, "Flagged", "Two-way"], rows)


def _breakdown(title: str, kind: str, slices: dict[str, dict[str, Any]]) -> Table:
    shown = sorted(slices, key=lambda name: -_count(slices[name]))[:_MAX_SLICES]
    rows = [
        [
            name,
            one["human"],
            one["machine"],
            *(one[figure] for figure in _IN_SLICES),
            _figure(one, "false_alarm_rate"),
        ]
        for name, one in slices.items()
        if name in shown
    ]
    header = [kind.title(), "Human", "Machine", *map(_FIGURES.__getitem__, _IN_SLICES)]
    note = f"The largest {len(shown)} of {len(slices)}; --json has all." * (
        len(slices) > len(shown)
    )
    return Table(title, [*header, "False alarms"], rows, note)
