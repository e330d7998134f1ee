"""Every figure of an evaluation, as `evaluate --json` gives them."""

from typing import Any, get_args

import numpy as np

from whowrote.arrays import Array
from whowrote.dataset import LABELS, PARTLY_MACHINE
from whowrote.evaluation.metrics import FIXED_RATES, measure, recall_key, wilson
from whowrote.evaluation.outcomes import Outcomes, Trials
from whowrote.result import FLAGGED, Verdict

VERDICTS = get_args(Verdict)
_LENGTH_EDGES = (50, 150, 400, 1000)
_LENGTHS = ("under 50", "50-149", "150-399", "400-999", "1000 and over")


def levels(outcomes: Outcomes) -> dict[str, Trials]:
    """Return what is measured.

    A polished text has a person's ideas in a model's words, so it counts for neither side.
    """
    label = outcomes.about["label"]
    return {
        "documents": outcomes.documents.of(np.isin(label, ("human", "machine"))),
        "sentences": outcomes.sentences.of(label != "polished"),
        "mixed_sentences": outcomes.sentences.of(np.isin(label, PARTLY_MACHINE)),
    }


def report(outcomes: Outcomes) -> dict[str, Any]:
    """Return the figures overall, the verdicts by label, and the figures by kind of text."""
    about, measured = outcomes.about, levels(outcomes)
    kinds = {name: about[name] for name in ("source", "domain", "generator", "attack")}
    kinds["length"] = np.array(_LENGTHS)[np.digitize(about["length"], _LENGTH_EDGES)]
    kinds["writer"] = np.where(about["non_native"], "non-native", "")
    return {
        "texts": len(outcomes.documents),
        **{name: measure(trials, about["group"]) for name, trials in measured.items()},
        "verdicts": {
            label: _verdicts(outcomes, chosen)
            for label in LABELS
            if (chosen := about["label"] == label).any()
        },
        "by": {kind: _slices(measured, kind, values) for kind, values in kinds.items()},
    }


def _verdicts(outcomes: Outcomes, chosen: Array) -> dict[str, Any]:
    verdicts = outcomes.about["verdict"][chosen]
    flagged = np.isin(verdicts, FLAGGED)
    return {
        "texts": len(verdicts),
        **{verdict: float(np.mean(verdicts == verdict)) for verdict in VERDICTS},
        "flagged": float(flagged.mean()),
        "flagged_interval": wilson(int(flagged.sum()), len(flagged)),
        "two_way_machine": float(np.mean(outcomes.about["probability"][chosen] >= 0.5)),
    }


def _slices(measured: dict[str, Trials], kind: str, values: Array) -> dict[str, Any]:
    present = set(values.tolist()) - {""}
    slices: dict[str, Any] = {}
    for value in sorted(present, key=_LENGTHS.index if kind == "length" else str):
        chosen = values == value
        slices[value] = {
            level: measure(measured[level].of(chosen)) for level in ("documents", "sentences")
        }
        slices[value]["sentences"]["intervals"] = {}  # Wilson's would take them as independent
        if kind in ("generator", "attack") and slices[value]["documents"]["machine"]:
            # These describe machine texts, which can be ranked only against everyone's.
            documents = measured["documents"]
            chosen[documents.document[~documents.machine]] = True
            ranked = measure(documents.of(chosen))
            for name in ("auroc", *map(recall_key, FIXED_RATES)):
                slices[value]["documents"][name] = ranked[name]
    return slices
