"""The SemEval-2024 paper's tables, on whole texts that are all human or all machine."""

from pathlib import Path
from typing import Any

import numpy as np

from whowrote.arrays import Array, Columns, segment_sums
from whowrote.combiners.correctors import ROUTES, preclassifier_logits
from whowrote.dataset import PARTLY_MACHINE, Dataset
from whowrote.errors import ModelError
from whowrote.evaluation.papers import Runs
from whowrote.evaluation.papers.scoring import figures
from whowrote.evaluation.table import Table
from whowrote.features.passages import Passages, ratio
from whowrote.features.selection import correlations
from whowrote.members.preclassifier import load_detector

# Accuracy, then precision, recall and F1 for the human class and for the machine class.
_PAPER_SYSTEMS = {
    "untuned detector": (0.64, 0.57, 0.98, 0.72, 0.95, 0.34, 0.50),
    "pre-classifier": (0.75, 0.99, 0.48, 0.64, 0.68, 0.99, 0.81),
    "MLP alone": (0.58, 0.53, 0.89, 0.67, 0.75, 0.30, 0.43),
    "fusion": (0.855, 0.85, 0.85, 0.85, 0.86, 0.86, 0.86),
}
# Right and wrong, by the pre-classifier's label and the corrector's.
_PAPER_CORRECTIONS = {
    (0, 0): (7622, 12),
    (0, 1): (86, 153),
    (1, 1): (15402, 2308),
    (1, 0): (6189, 2500),
}
_PAPER_CORRELATIONS = {
    "umap_jaccard_1": 0.94, "logit_machine": 0.92, "label": 0.92, "sentiment_positive": 0.28,
    "determiners_per_content_word": 0.28, "pronouns_per_content_word": 0.25,
    "formality_formal": 0.22, "cefr_b1_stem_share": 0.20, "cefr_all_stem_share": 0.17,
    "cefr_b2_stem_share": 0.17, "cefr_a2_stem_share": 0.13, "cefr_b1_lemma_share": 0.13,
    "conjunctions_per_word": 0.13, "cefr_a2_lemma_share": 0.12, "emotion_joy": 0.11,
    "fiction_share": 0.10, "emotion_neutral": 0.10, "wikipedia_share": 0.10,
    "top_10_percent_share": 0.10, "top_20_percent_share": 0.10, "emotion_fear": -0.10,
    "umap_cosine_1": -0.10, "emotion_anger": -0.11, "pronouns_per_word": -0.15, "hapaxes": -0.17,
    "formality_informal": -0.22, "adverbs_per_word": -0.22, "reference_hapax_share": -0.25,
    "type_token_ratio": -0.27, "unique_words": -0.27, "sentiment_negative": -0.28,
    "mean_tree_depth": -0.40, "max_tree_depth": -0.45, "umap_jaccard_2": -0.59,
    "logit_human": -0.92,
}  # fmt: skip
_CLASS_FIGURES = ("precision", "recall", "f1")
_MOST_LISTED = 10
_MOST_DRAWN = 30


def analyse(runs: Runs, plots: Path | None) -> list[Table]:
    """Return the tables; those of the selected features describe the first run's model."""
    data = [part for _, part in runs]
    labels, generators = (
        np.concatenate([d.column(n) for d in data]) for n in ("label", "generator")
    )
    measured = [_by_document(model, part) for model, part in runs]
    shared = [name for name in measured[0] if all(name in part for part in measured)]
    columns = {name: np.concatenate([part[name] for part in measured]) for name in shared}
    whole = ~np.isin(labels, PARTLY_MACHINE) & np.isfinite(columns["fusion"])
    if not whole.any():
        return []
    machine = labels[whole] != "human"
    columns = {name: column[whole] for name, column in columns.items()}
    calls = {name: columns[name] >= 0 for name in _PAPER_SYSTEMS if name in columns}
    correctors: Any = runs[0][0].combiner
    wrong = calls["fusion"] != machine
    authors = np.where(machine, np.where(generators == "", "unnamed", generators)[whole], "human")
    by_generator = _errors_by_generator(authors, wrong)
    if plots:
        from whowrote.evaluation.papers.figures import draw_errors

        draw_errors(
            {str(row[0]): int(row[2] or 0) for row in by_generator.rows[:_MOST_DRAWN]}, plots
        )
    selected = {str(name): columns[name][wrong] for name in correctors.names_[correctors.selected_]}
    return [
        _systems(machine, calls),
        _corrections(machine, calls["pre-classifier"], calls["fusion"]),
        _features(correctors),
        by_generator,
        _error_correlations(selected, calls["fusion"][wrong]),
    ]


def _by_document(model: Any, data: Dataset) -> Columns:
    """Return each document's mean, over its words, of every column and every system's log-odds."""
    batch, columns = data.batch, model.columns(data.batch)
    systems = {
        "untuned detector": _untuned(model, data),
        "pre-classifier": preclassifier_logits(columns),
        "MLP alone": model.combiner.logits_alone(columns),
        "fusion": model.combiner.combine(columns, batch).logit,
    }
    bounds = batch.sentences.bounds
    return {
        name: ratio(
            segment_sums(np.nan_to_num(column) * batch.words, bounds),
            segment_sums(np.isfinite(column) * batch.words, bounds),
        )
        for name, column in (columns | systems).items()
        if column is not None
    }


def _untuned(model: Any, data: Dataset) -> Array | None:
    """Return the log-odds of the encoder as published, if it can be had and is a detector."""
    member = next(member for member in model.members if member.name == "preclassifier")
    try:
        detector = load_detector(member.encoder)
    except ModelError:
        return None
    if not detector.trained:
        return None
    windows, machine = (
        Passages.windows(data.batch, member.window_words),
        detector.labels.index("machine"),
    )
    readings = data.batch.annotate(f"untuned {member.encoder}", windows.texts, detector.read)
    return np.array([logits[machine] - logits[1 - machine] for logits, _ in readings])[
        windows.of_sentence
    ]


def _systems(machine: Array, calls: Columns) -> Table:
    rows: list[list[Any]] = []
    for name, called in calls.items():
        sides = figures(~machine, ~called), figures(machine, called)
        ours = [sides[1]["accuracy"], *(side[key] for side in sides for key in _CLASS_FIGURES)]
        paper = _PAPER_SYSTEMS[name]
        rows += [[name, *ours, 1 - ours[2]], [f"paper's {name}", *paper, 1 - paper[2]]]
    header = [f"{side} {figure}" for side in ROUTES for figure in _CLASS_FIGURES]
    return Table(
        "Systems, on documents, beside the paper's Tables 2 and 7",
        ["system", "accuracy", *header, "humans called machine"],
        rows,
        f"On {np.sum(~machine):,} human and {machine.sum():,} machine texts. The paper's figures "
        "are on SemEval-2024 Task 8's official test set, after training on its official training "
        "set. The untuned row needs the original encoder, with a trained head.",
    )


def _corrections(machine: Array, before: Array, after: Array) -> Table:
    rows: list[list[Any]] = []
    for (first, second), paper in _PAPER_CORRECTIONS.items():
        truth = machine[(before == first) & (after == second)]
        right = int(np.sum(truth == second))
        rows.append([ROUTES[first], ROUTES[second], right, len(truth) - right, *paper])
    fixed, broken = (np.sum((before != after) & (side == machine)) for side in (after, before))
    return Table(
        "Corrections, beside the paper's Table 3",
        ["pre-classifier", "corrector", "right", "wrong", "paper's right", "paper's wrong"],
        rows,
        f"The correctors fixed {fixed:,} decisions and broke {broken:,}.",
    )


def _features(correctors: Any) -> Table:
    described = zip(correctors.names_, correctors.correlations_, correctors.selected_, strict=True)
    rows = [
        [
            str(name),
            float(value),
            _PAPER_CORRELATIONS.get(name.partition(".")[2]),
            "yes" if kept else "no",
        ]
        for name, value, kept in sorted(described, key=lambda feature: -feature[1])
        if abs(value) >= correctors.least_label
    ]
    return Table(
        "Features that correlate with the machine label, beside the paper's Tables 4 and 5",
        ["feature", "correlation", "paper's", "selected"],
        rows,
        f"On the correctors' training windows. {correctors.selected_.sum()} of "
        f"{len(correctors.names_)} features were selected; the paper kept 26 of 70. The sign of a "
        "projection's axis is arbitrary.",
    )


def _errors_by_generator(authors: Array, wrong: Array) -> Table:
    names, author = np.unique(authors, return_inverse=True)
    texts, errors = np.bincount(author), np.bincount(author[wrong], minlength=len(names))
    return Table(
        "Errors by generator, as in the paper's Figure 3",
        ["generator", "texts", "errors", "error rate"],
        [
            [str(names[at]), int(texts[at]), int(errors[at]), float(errors[at] / texts[at])]
            for at in np.argsort(-errors, kind="stable")
        ],
    )


def _error_correlations(features: Columns, called: Array) -> Table:
    rows: list[list[Any]] = []
    if features and len(set(called)) == 2:
        values = correlations(np.column_stack(list(features.values())), called).tolist()
        rows = sorted(map(list, zip(features, values, strict=True)), key=lambda row: -abs(row[1]))
    return Table(
        "Features among the errors, as in the paper's section 5.1",
        ["feature", "correlation with a wrong 'machine'"],
        rows[:_MOST_LISTED],
        f"The strongest among the selected features, over {len(called):,} wrong decisions. It "
        "takes errors of both kinds.",
    )
