"""`train`, `calibrate` and the model folder."""

import json
import random
import re
import shutil

import numpy as np
import pytest
from samples import MACHINE_TEXT, human_paragraphs, human_text, labelled_rows, machine_text

from whowrote import Detector, WhowroteError, folds, store
from whowrote.curation.polishing import without_light_corrections
from whowrote.curation.splicing import with_hybrids
from whowrote.dataset import Dataset, Example

SMALL = "--recipe", "fast", "--set", "bits=14"


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def shuffled_human_texts(count, seed=0):
    sentences = re.split(r"(?<=\.) ", " ".join(human_paragraphs()))
    chance = random.Random(seed)
    return [" ".join(chance.sample(sentences, 6)) for _ in range(count)]


def flagged_share(detector, texts):
    return np.mean([r.verdict in ("machine", "mixed") for r in detector.check_many(texts)])


@pytest.fixture
def model(run, labelled_file, tmp_path):
    outcome = run("train", labelled_file, "-o", tmp_path / "model", *SMALL)
    assert outcome.status == 0, outcome.err
    assert "promises no false-alarm rate" in outcome.out
    return tmp_path / "model"


def test_a_model_from_little_data_works_and_promises_nothing(model):
    machine, human = Detector.load(model).check_many([MACHINE_TEXT, human_text(200, 150)])
    assert machine.probability > 0.5 > human.probability
    assert machine.verdict == "machine"
    assert machine.p_value is None and machine.model.false_positive_rate is None
    assert machine.model.caveat in (model / "README.md").read_text()


def test_training_is_repeatable_and_replaces_an_earlier_model(run, model, labelled_file):
    first = Detector.load(model).info.hash
    assert run("train", labelled_file, "-o", model, *SMALL).status == 0
    assert Detector.load(model).info.hash == first
    assert [path.name for path in model.parent.iterdir()] == ["model"]


@pytest.mark.parametrize("sources", [1, 8])
def test_only_many_sources_give_a_p_value(run, tmp_path, sources):
    sides = {
        "human": shuffled_human_texts(800),
        "machine": [machine_text(90, n) for n in range(80)],
    }
    rows = [
        {"text": text, "label": label, "source": f"source{number % sources}"}
        for label, texts in sides.items()
        for number, text in enumerate(texts)
    ]
    data = write_rows(tmp_path / "rows.jsonl", rows)
    assert run("train", data, "-o", tmp_path / "model", *SMALL).status == 0
    result = Detector.load(tmp_path / "model").check(MACHINE_TEXT)
    assert (result.p_value is not None) == (sources > 1)


@pytest.mark.parametrize(
    ("rows", "options", "status", "message"),
    [
        (labelled_rows()[::2], SMALL, 1, "both classes"),
        (labelled_rows(3), SMALL, 1, "at least 10 texts"),
        ([row | {"group": "one"} for row in labelled_rows()], SMALL, 1, "groups"),
        (labelled_rows(), ("--recipe", "quick"), 2, "Choose from"),
        (labelled_rows(), ("--recipe", "fast", "--set", "bit=3"), 2, "Its settings: bits"),
        (labelled_rows(), ("--recipe", "fast", "--set", "bits=many"), 2, "such as 22"),
        (labelled_rows(), ("--recipe", "fast", "--set", "bits=70"), 2, "from 8 to 26"),
    ],
)
def test_what_cannot_be_trained_says_why(run, tmp_path, rows, options, status, message):
    outcome = run("train", write_rows(tmp_path / "r.jsonl", rows), "-o", tmp_path / "m", *options)
    assert outcome.status == status and message in outcome.err
    assert not (tmp_path / "m").exists()


def test_a_folder_with_other_files_is_never_replaced(run, model, labelled_file):
    (model / "notes.txt").write_text("keep me")
    assert run("train", labelled_file, "-o", model, *SMALL).status == 2
    assert (model / "notes.txt").read_text() == "keep me"


def test_folds_by_source_leave_out_shared_groups_too():
    data = Dataset(
        Example(row["text"], row["label"], source=f"s{number % 9}", group=row["group"])
        for number, row in enumerate(labelled_rows())
    )
    parts = folds.by_source(data)
    assert sorted(np.concatenate([fold.held for fold in parts])) == list(range(len(data)))
    for train, held in parts:
        for column in (data.column("source"), data.column("group")):
            assert not set(column[train]) & set(column[held])


def test_hybrids_are_labelled_by_where_each_sentence_came_from():
    data = with_hybrids(Dataset(Example(**row) for row in labelled_rows(words=120)))
    hybrids = data.subset(np.flatnonzero(data.column("synthetic")))
    machine = [text in machine_text(2000) for text in hybrids.batch.sentence_texts]
    assert hybrids.sentence_labels.tolist() == machine
    assert any(machine) and not all(machine)


def test_a_light_correction_is_not_taught_as_machine_text():
    original = human_text(100)
    texts = [original, original.replace(" is ", " was ", 1), MACHINE_TEXT]
    labels = ["human", "polished", "polished"]
    data = Dataset(Example(*pair, group="one") for pair in zip(texts, labels, strict=True))
    assert without_light_corrections(data).batch.texts == [original, MACHINE_TEXT]


def calibrated(run, tmp_path, texts, *options):
    table = write_rows(tmp_path / "people.jsonl", [{"text": text} for text in texts])
    outcome = run("calibrate", table, "-o", tmp_path / "own", *options)
    assert outcome.status == 0, outcome.err
    return Detector.load(tmp_path / "own"), outcome.out


def thresholds(detector, words):
    calibration = detector.model.calibration
    return calibration.shift(np.array(words)) + calibration.threshold(0.005)


def test_few_texts_cannot_loosen_the_thresholds(run, tmp_path, fast):
    own, said = calibrated(run, tmp_path, shuffled_human_texts(100) * 10, "--model", "fast")
    assert re.search(r"as low as [23]\.\d\d%", said) and "takes 598 texts" in said
    assert (thresholds(own, [50, 150, 5000]) >= thresholds(fast, [50, 150, 5000])).all()


def test_few_texts_can_tighten_them(run, tmp_path, fast):
    texts = [machine_text(150, seed) for seed in range(20)]
    own, _ = calibrated(run, tmp_path, texts, "--model", "fast")
    assert flagged_share(fast, texts) > 0.9 and flagged_share(own, texts) == 0


def test_enough_texts_loosen_them_at_the_lengths_they_cover(run, tmp_path, fast):
    own, _ = calibrated(run, tmp_path, shuffled_human_texts(1500), "--model", "fast")
    assert thresholds(own, 130) < thresholds(fast, 130)
    assert thresholds(own, 5000) >= thresholds(fast, 5000) - 1e-6
    assert flagged_share(own, shuffled_human_texts(2000, seed=1)) <= 0.005


def test_calibrating_gives_a_promise_to_a_model_without_one(run, tmp_path, model):
    own, _ = calibrated(run, tmp_path, shuffled_human_texts(700), "--model", model)
    assert own.info.caveat is None and own.check(MACHINE_TEXT).p_value <= 0.005


def edit_manifest(folder, change):
    manifest = json.loads((folder / store.MANIFEST).read_text())
    change(manifest)
    store.write_manifest(manifest, folder)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda m: (m / store.MANIFEST).unlink(), "damaged"),
        (lambda m: (m / store.MANIFEST).write_text("[1"), "damaged"),
        (lambda m: (m / store.MANIFEST).write_text("[]"), "damaged"),
        (lambda m: (m / "ngrams" / "weights.npy").write_bytes(b"cut"), "weights.npy is missing or"),
        (lambda m: shutil.rmtree(m / "stack"), "missing or altered"),
        (lambda m: edit_manifest(m, lambda d: d["calibration"].update(shifts=[9])), "its hash"),
        (lambda m: edit_manifest(m, lambda d: d.update(format=store.FORMAT + 1)), "Upgrade"),
    ],
)
def test_a_damaged_or_newer_folder_gets_a_clear_error(tmp_path, damage, message):
    folder = shutil.copytree(store.SHIPPED / "fast", tmp_path / "model")
    damage(folder)
    with pytest.raises(WhowroteError, match=message):
        Detector.load(folder)
