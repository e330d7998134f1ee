"""The ensemble recipe, through the commands."""

import json

import numpy as np
import pytest
from paper_support import articles, call, tables_of, write_json
from samples import MACHINE_TEXT, SHARED, human_text
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import cohen_kappa_score

from whowrote import Detector
from whowrote.combiners.forest import Forest
from whowrote.combiners.vote import Vote
from whowrote.evaluation.papers.scoring import figures
from whowrote.evaluation.run import cross_validate
from whowrote.features import parsing
from whowrote.reading.labelled import read_labelled
from whowrote.recipes import build

MEMBERS = {"word_counts", "delta", "readability", "part_of_speech", "entropy"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_json(tmp_path_factory.mktemp("alta") / "train.json", articles())


@pytest.fixture(scope="module")
def model(data):
    call("train", data, "-o", data.parent / "model", "--recipe", "ensemble")
    return data.parent / "model"


def test_check_shows_each_members_output(run, model, tmp_path):
    (tmp_path / "essay.txt").write_text(MACHINE_TEXT)
    result = json.loads(run("check", tmp_path / "essay.txt", "--model", model, "--json").out)
    assert result["probability"] > 0.9
    assert result["p_value"] is None
    assert {part["name"].split(".")[0] for part in result["evidence"]["members"]} == MEMBERS


def test_no_result_depends_on_its_batch_mates(model):
    detector = Detector.load(model)
    texts = [human_text(120, 100), "", MACHINE_TEXT, "Too short."]
    together = detector.check_many(texts)
    assert together == [detector.check(text) for text in texts]
    assert together[0].probability < 0.5 < together[2].probability


def test_training_text_is_in_one_file_that_the_card_names(model):
    sentence = articles()[0]["sent_and_label"][-1][0].encode()
    files = [path for path in model.rglob("*") if path.is_file()]
    assert [path.name for path in files if sentence in path.read_bytes()] == ["training_text.json"]
    assert "entropy/training_text.json" in (model / "README.md").read_text()
    assert {path.suffix for path in files} == {".json", ".npy", ".md"}


def test_score_writes_a_submission(run, model, tmp_path):
    truth = articles(6, start=50)
    unlabelled = [
        {"id": a["id"], "sent": [s for s, _ in a["sent_and_label"]], "domain": "news"}
        for a in truth
    ]
    answer = tmp_path / "answer.json"
    assert (
        run(
            "score", write_json(tmp_path / "test.json", unlabelled), "-o", answer, "--model", model
        ).status
        == 0
    )
    given, expected = (
        [tuple(pair) for article in some for pair in article["sent_and_label"]]
        for some in (json.loads(answer.read_text()), truth)
    )
    assert [sentence for sentence, _ in given] == [sentence for sentence, _ in expected]
    assert np.mean([one == other for one, other in zip(given, expected, strict=True)]) > 0.9


def test_the_papers_forest_has_four_members_fitted_on_half(run, data, tmp_path):
    settings = "--set", "paper=true", "--set", "combiner=forest"
    assert run("train", data, "-o", tmp_path, "--recipe", "ensemble", *settings).status == 0
    detector = Detector.load(tmp_path)
    members = {member.name: member for member in detector.model.members}
    assert set(members) == MEMBERS - {"part_of_speech"}
    sentences = sum(len(article["sent_and_label"]) for article in articles())
    assert len(members["readability"].estimator_.points_) == pytest.approx(sentences / 2, rel=0.2)
    assert detector.check(MACHINE_TEXT).probability > 0.5


def test_cross_validation_prints_the_papers_tables_and_figures(run, data, tmp_path):
    outcome = run(
        "evaluate", data, "--recipe", "ensemble", "--folds", 2, "--json", "--plots", tmp_path
    )
    tables = tables_of(outcome.out)
    assert {row["member"] for row in tables["Members"]} == MEMBERS
    kappas = {row["system"]: (row["kappa"], row["paper's kappa"]) for row in tables["Combiners"]}
    assert kappas["forest, as published"][1] == 0.684
    assert len(kappas) == 5
    assert min(kappa for kappa, _ in kappas.values()) > 0.7
    assert [row["addition"] for row in tables["What"]] == ["confidences", "domains", "context"]
    assert tables["What"][1]["gain"] == 0
    for name in "readability_pca.png", "readability_pairs.png":
        assert (tmp_path / name).read_bytes().startswith(b"\x89PNG")


def test_the_default_reaches_its_kappa_on_alta():
    file = SHARED / "alta2024" / "phase1_test_with_labels.json"
    if not file.exists():
        pytest.skip("ALTA's data is not beside the checkout")
    runs = cross_validate(build("ensemble"), read_labelled([file]), 2)
    called = [Detector(model).judge(held.batch).probability >= 0.5 for model, held in runs]
    labels = np.concatenate([held.sentence_labels for _, held in runs])
    assert figures(labels, np.concatenate(called))["kappa"] >= 0.78


@pytest.fixture(scope="module")
def noisy(data):
    """Return held-out columns of three members: good, weak, and worse than chance."""
    dataset = read_labelled([data])
    random, sign = np.random.default_rng(0), 2.0 * dataset.sentence_labels - 1
    skills = {"good": 1.2, "weak": 0.5, "wrong": -0.5}
    return {n: skill * sign + random.normal(size=len(sign)) for n, skill in skills.items()}, dataset


def test_the_papers_vote_weighs_by_kappa(noisy):
    columns, dataset = noisy
    good, weak, _ = (cohen_kappa_score(dataset.sentence_labels, c > 0) for c in columns.values())
    vote = Vote(confidences=False, context=False).fit(columns, dataset)
    expected = (good * (columns["good"] > 0) + weak * (columns["weak"] > 0)) / (good + weak)
    assert vote.combine(columns, dataset.batch).probability == pytest.approx(expected, abs=1e-6)


def test_context_helps_where_neighbours_share_a_label(noisy):
    columns, dataset = noisy
    alone, helped = (
        Vote(context=context).fit(columns, dataset).combine(columns, dataset.batch).probability
        for context in (False, True)
    )
    assert (
        np.abs(helped - dataset.sentence_labels).mean()
        < np.abs(alone - dataset.sentence_labels).mean()
    )


def test_a_saved_forest_equals_scikit_learns(noisy, tmp_path):
    columns, dataset = noisy
    Forest(context=False, trees=20).fit(columns, dataset).save(tmp_path)
    ours = Forest(context=False, trees=20)
    ours.restore(tmp_path)
    features = np.column_stack(list(columns.values()))
    theirs = RandomForestClassifier(20, min_samples_leaf=5, random_state=0)
    expected = theirs.fit(features, dataset.sentence_labels).predict_proba(features)[:, 1]
    assert ours.combine(columns, dataset.batch).probability == pytest.approx(expected)


def relabelled(label):
    return [
        a | {"sent_and_label": [[s, label] for s, _ in a["sent_and_label"]]} for a in articles()
    ]


@pytest.mark.parametrize(
    ("content", "setting", "status", "message"),
    [
        (articles(3), "paper=false", 1, "at least 10 texts of each"),
        (relabelled("human"), "paper=false", 1, "both classes"),
        (relabelled("robot"), "paper=false", 1, "robot"),
        (articles(), "combiner=jury", 2, "vote or forest"),
    ],
)
def test_unusable_data_or_settings_say_what_is_needed(
    run, tmp_path, content, setting, status, message
):
    data = write_json(tmp_path / "data.json", content)
    outcome = run("train", data, "-o", tmp_path / "model", "--recipe", "ensemble", "--set", setting)
    assert (outcome.status, message in outcome.err) == (status, True)
    assert not (tmp_path / "model").exists()


def test_a_missing_spacy_model_gives_the_command(run, data, tmp_path, monkeypatch):
    monkeypatch.setattr(parsing, "MODEL", "en_core_web_absent")
    outcome = run("train", data, "-o", tmp_path / "model", "--recipe", "ensemble")
    assert "python -m spacy download" in outcome.err
