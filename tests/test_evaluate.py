import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import human_text, labelled_dataset, labelled_rows, machine_text
from scipy.stats import binomtest
from sklearn import metrics

from whowrote import recipes
from whowrote.evaluation.metrics import measure, wilson
from whowrote.evaluation.outcomes import Trials
from whowrote.evaluation.run import cross_validate


def trials(machine, probability):
    machine, probability = np.array(machine), np.array(probability, float)
    return Trials(machine, probability, probability, probability > 0.9, np.arange(len(machine)))


@pytest.fixture
def data(tmp_path):
    human, machine = human_text(100, 200), machine_text(100, 200)
    rows = [
        row | {"source": f"\x1b[2J[red]{n % 3}"} for n, row in enumerate(labelled_rows(15, 120))
    ]
    spans = [[len(human), len(human) + 1 + len(machine)]]
    rows += [
        {"text": f"{human} {machine}", "label": "mixed", "machine_spans": spans},
        {"text": machine, "label": "polished", "generator": "a model"},
    ]
    (tmp_path / "data.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path / "data.jsonl"


@given(st.integers(0, 1000), st.integers(60, 400))
def test_figures_agree_with_scikit_learn(seed, count):
    random = np.random.default_rng(seed)
    truth = np.arange(count) % 3 == 0
    probability = (0.7 * random.random(count) + 0.3 * truth).round(1 + seed % 2)
    found, guess = measure(trials(truth, probability)), probability >= 0.5
    false, true, _ = metrics.roc_curve(truth, probability, drop_intermediate=False)
    expected = {
        "accuracy": metrics.accuracy_score(truth, guess),
        "kappa": metrics.cohen_kappa_score(truth, guess),
        "precision": metrics.precision_score(truth, guess),
        "recall": metrics.recall_score(truth, guess),
        "f1": metrics.f1_score(truth, guess),
        "auroc": metrics.roc_auc_score(truth, probability),
        "recall_at_fpr_0.05": true[false <= 0.05].max(),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert np.isnan(found["recall_at_fpr_0.001"])


@pytest.mark.parametrize("hits", [0, 3, 200])
def test_wilson_agrees_with_scipy(hits):
    assert wilson(hits, 200) == pytest.approx(binomtest(hits, 200).proportion_ci(method="wilson"))


def test_intervals_widen_when_errors_come_in_groups():
    errors = trials([False] * 400, np.arange(400) < 80)
    alone, grouped = (
        np.ptp(measure(errors, groups)["intervals"]["accuracy"])
        for groups in (np.arange(400), np.arange(400) // 40)
    )
    assert grouped > 3 * alone


def test_json_agrees_with_the_library_and_keeps_polished_apart(run, fast, data):
    figures = json.loads(run("evaluate", data, "--model", "fast", "--json").out)
    rows = labelled_rows(15, 120)
    results = fast.check_many(row["text"] for row in rows)
    right = [(r.probability >= 0.5) == (n % 2 == 1) for n, r in enumerate(results)]
    documents, verdicts = figures["documents"], figures["verdicts"]
    assert (documents["human"], documents["machine"], figures["texts"]) == (15, 15, 32)
    assert documents["accuracy"] == pytest.approx(np.mean(right))
    assert verdicts["human"]["human"] == np.mean([r.verdict == "human" for r in results[::2]])
    assert documents["intervals"]["false_alarm_rate"][1] > 0.2  # 15 texts prove little
    assert verdicts["polished"]["texts"] == 1
    assert figures["by"]["generator"]["a model"]["sentences"]["machine"] == 0
    assert figures["mixed_sentences"]["human"] > 0 < figures["mixed_sentences"]["machine"]
    assert sum(one["documents"]["human"] for one in figures["by"]["length"].values()) == 15


def test_tables_and_plots(run, data, tmp_path):
    outcome = run("evaluate", data, "--model", "fast", "--plots", tmp_path / "plots")
    assert outcome.status == 0 and "\x1b" not in outcome.out
    for part in ("Kappa", "Verdicts by label", "polished", "Sentences by source", "[red]1"):
        assert part in outcome.out
    for name in ("roc.png", "reliability.png"):
        assert (tmp_path / "plots" / name).read_bytes().startswith(b"\x89PNG")


def test_one_class_and_a_bad_row_still_give_figures(run, tmp_path):
    (tmp_path / "a.csv").write_text("text,label\n?,human\n,human\n")
    outcome = run("evaluate", tmp_path / "a.csv", "--model", "fast", "--json", "--plots", tmp_path)
    figures = json.loads(outcome.out)
    assert outcome.status == 1 and "Row 3 has no text" in outcome.err
    assert figures["documents"]["auroc"] is None and figures["documents"]["false_alarm_rate"] == 0


def test_folds_judge_each_text_once_and_never_part_a_group(run, labelled_file):
    runs = cross_validate(recipes.build("fast"), labelled_dataset(), 2)
    first, second = ({*held.column("group")} for _, held in runs)
    assert first.isdisjoint(second) and sum(len(held) for _, held in runs) == 80
    figures = json.loads(
        run("evaluate", labelled_file, "--folds", 2, "--recipe", "fast", "--json").out
    )
    assert (figures["folds"], figures["texts"]) == (2, 80)
    assert figures["documents"]["auroc"] > 0.9


@pytest.mark.parametrize("options", ["--recipe fast", "--folds 2 --model fast", "--folds 1"])
def test_options_that_do_not_go_together(run, data, options):
    assert run("evaluate", data, *options.split()).status == 2
