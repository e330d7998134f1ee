"""The whole fusion recipe, on a tiny, randomly initialised encoder."""

import json
import shutil

import numpy as np
import pytest
from paper_support import call, tables_of, write_encoder, write_lexicons
from samples import MACHINE_TEXT, human_text, labelled_dataset, labelled_rows

from whowrote import Detector, store
from whowrote.combiners.correctors import Correctors, preclassifier_logits
from whowrote.errors import ModelError
from whowrote.features import passages
from whowrote.features.projection import Projection, Space
from whowrote.features.selection import select
from whowrote.features.style import STYLE_MODELS
from whowrote.members.preclassifier import PreClassifier, load_detector
from whowrote.neural import finetuning
from whowrote.recipes import build
from whowrote.text.batch import Batch


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fusion")
    write_encoder(folder / "encoder")
    write_lexicons(folder / "lists")
    rows = [row | {"generator": row["label"]} for row in labelled_rows(50, 50)]
    (folder / "data.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder


def training(work, output, **changes):
    settings = {
        "encoder": work / "encoder",
        "lexicons": work / "lists",
        "style_models": json.dumps(dict.fromkeys(STYLE_MODELS, str(work / "encoder"))),
        "without": "toxicity",
        "share": 0.4,
        "rate": 0.01,
        "epochs": 8,
        "window_words": 80,
    }
    options = [f"--set={key}={value}" for key, value in (settings | changes).items()]
    return "train", work / "data.jsonl", "-o", output, "--recipe", "fusion", *options


@pytest.fixture(scope="module")
def model(work):
    call(*training(work, work / "model"))
    return work / "model"


def test_the_folder_records_its_families_and_holds_no_pickle(model):
    parts = {p["name"]: p for p in json.loads((model / "manifest.json").read_text())["parts"]}
    families = parts["linguistic"]["settings"]["families"]
    assert "sentiment" in families and "toxicity" not in families
    names = store.load(model).combiner.names_.tolist()
    assert "preclassifier.umap_jaccard_2" in names and "linguistic.cefr_c2_lemma_share" in names
    assert not any("toxicity" in name for name in names)
    suffixes = {path.suffix for path in model.rglob("*") if path.is_file()}
    assert suffixes == {".json", ".npy", ".safetensors", ".md"}


def test_a_long_text_is_read_to_its_end_window_by_window(model):
    human = human_text(400, 120)
    result = Detector.load(model).check(f"{human}\n\n{MACHINE_TEXT}")
    assert result.sentences[0].probability < 0.5 < result.sentences[-1].probability
    assert "preclassifier.logit_machine" in [part.name for part in result.evidence.members]


def test_no_result_depends_on_its_batch_mates_or_an_ignored_template(model):
    detector = Detector.load(model)
    texts = [human_text(120, 130), "", MACHINE_TEXT, "<s> [SEP]", "?"]
    together = detector.check_many(texts)
    assert together == [detector.check(text) for text in texts]
    prompted = Detector.load(model, ignore=MACHINE_TEXT).check(f"{MACHINE_TEXT}\n\n{texts[0]}")
    assert prompted.score == pytest.approx(together[0].score)


def test_each_sentence_is_parsed_once(model, monkeypatch):
    parsed, parse = [], passages.parse
    monkeypatch.setattr(passages, "parse", lambda texts: parsed.extend(texts) or parse(texts))
    batch = Batch([MACHINE_TEXT, MACHINE_TEXT])
    Detector.load(model).judge(batch)
    assert sorted(parsed) == sorted(set(batch.sentence_texts))


def test_evaluate_gives_the_papers_analysis(run, work, model, tmp_path):
    rows = [row | {"generator": "gpt"} for row in labelled_rows(12, 50)]
    for row in rows[:4]:  # mislabelled, so that there are errors of both kinds
        row["label"] = "machine" if row["label"] == "human" else "human"
    (tmp_path / "test.jsonl").write_text("\n".join(map(json.dumps, rows)))
    outcome = run(
        "evaluate", tmp_path / "test.jsonl", "--model", model, "--json", "--plots", tmp_path
    )
    tables = tables_of(outcome.out)
    accuracy = {row["system"]: row["accuracy"] for row in tables["Systems"]}
    assert accuracy["fusion"] == json.loads(outcome.out)["documents"]["accuracy"]
    assert accuracy["untuned detector"] < 0.7 < min(accuracy["pre-classifier"], accuracy["fusion"])
    assert accuracy["MLP alone"] > 0.7
    assert accuracy["paper's fusion"] == 0.855
    right, wrong = (sum(row[key] for row in tables["Corrections"]) for key in ("right", "wrong"))
    assert (right + wrong, right / 24) == (24, accuracy["fusion"])
    errors = {row["generator"]: row["errors"] for row in tables["Errors"]}
    assert errors["gpt"] + errors["human"] == wrong and min(errors.values()) >= 2
    assert {row["selected"] for row in tables["Features that"]} == {"yes", "no"}
    assert abs(tables["Features among"][0]["correlation with a wrong 'machine'"]) > 0.9
    assert (tmp_path / "errors_by_generator.png").stat().st_size


def test_score_and_features_take_the_model(run, model, tmp_path):
    table, answer, features = (tmp_path / f"{name}.jsonl" for name in ("in", "answer", "features"))
    texts = human_text(80, 130), MACHINE_TEXT
    table.write_text("\n".join(json.dumps({"id": n, "text": t}) for n, t in enumerate(texts)))
    run("score", table, "-o", answer, "--model", model, "--submission", "semeval")
    answers = list(map(json.loads, answer.read_text().splitlines()))
    assert answers == [{"id": 0, "label": 0}, {"id": 1, "label": 1}]
    assert run("features", table, "-o", features, "--model", model).status == 0
    human, machine = map(json.loads, features.read_text().splitlines())
    assert human["logit_machine"] < machine["logit_machine"]
    assert human["reference_hapaxes"] >= 0


def test_an_interrupted_run_resumes_and_ends_in_the_same_model(
    run, work, model, tmp_path, monkeypatch
):
    steps = []

    def interrupted_once(remaining, _):
        for step in remaining:
            steps.append(step)
            if steps == [0, 1, 2, 3]:
                raise KeyboardInterrupt
            yield step

    monkeypatch.setattr(finetuning, "_SAVE_SECONDS", 0)
    monkeypatch.setattr(finetuning, "track", interrupted_once)
    assert run(*training(work, tmp_path / "model")).status != 0
    assert run(*training(work, tmp_path / "model")).status == 0
    assert steps[:6] == [0, 1, 2, 3, 3, 4]
    assert store.load(tmp_path / "model").hash == store.load(model).hash


@pytest.mark.parametrize(
    ("changes", "status", "message"),
    [
        ({"share": 1}, 2, "between 0 and 1"),
        ({"batch_size": 0}, 2, "above 0"),
        ({"without": "rhyme"}, 2, "Unknown feature family"),
        ({"style_models": "tiny"}, 2, "as JSON"),
        ({"lexicons": "nowhere"}, 1, "is missing"),
        (
            {"style_models": '{"emotion": "."}', "families": "emotion"},
            1,
            "leave the 'emotion' family out",
        ),
        ({"encoder": ".", "families": "counts"}, 1, "Could not load the model"),
    ],
)
def test_what_is_missing_is_said_before_any_training(
    run, work, tmp_path, monkeypatch, changes, status, message
):
    monkeypatch.chdir(tmp_path)
    outcome = run(*training(work, "model", **changes))
    assert (outcome.status, message in outcome.err) == (status, True), outcome.err
    assert not list(tmp_path.iterdir())


def test_correctors_learn_from_texts_that_fine_tuning_never_saw():
    data = labelled_dataset(200, 10)
    (fold,) = build("fusion").folds(data)
    assert (len(fold.train), len(fold.held)) == (40, 360)
    assert not set(data.groups[fold.train]) & set(data.groups[fold.held])


def test_any_encoder_can_be_fine_tuned_with_its_lower_layers_frozen(tmp_path):
    bare = write_encoder(tmp_path, ("a", "b", "c"), head=False)
    member = PreClassifier(str(bare), epochs=1, rate=0.01, frozen_layers=1)
    before = load_detector(bare).network.state_dict()
    after = member.fit(labelled_dataset(6)).detector_.network.state_dict()
    changed = " ".join(name for name in before if not before[name].equal(after[name]))
    assert "layer.1." in changed and "classifier" in changed
    assert "layer.0." not in changed and "embeddings" not in changed


def test_the_machine_label_is_found_by_its_name(work, tmp_path):
    assert load_detector(work / "encoder").labels == ["machine", "human"]
    assert load_detector(write_encoder(tmp_path, ("LABEL_0", "LABEL_1"))).labels == [
        "human",
        "machine",
    ]


def test_loading_an_encoder_folder_runs_none_of_its_code(model, tmp_path):
    import torch

    folder = shutil.copytree(model / "preclassifier", tmp_path / "part")
    encoder, marker = folder / "encoder", tmp_path / "ran"
    (encoder / "own.py").write_text(f"open({str(marker)!r}, 'w')")
    classes = {"AutoConfig": "own.A", "AutoModelForSequenceClassification": "own.B"}
    for name, extra in {
        "config.json": {"auto_map": classes, "_attn_implementation": "not an attention"},
        "tokenizer_config.json": {"auto_map": {"AutoTokenizer": ["own.C", "own.C"]}},
    }.items():
        (encoder / name).write_text(json.dumps(json.loads((encoder / name).read_text()) | extra))
    member = PreClassifier()
    member.restore(folder)
    assert member.columns(Batch([MACHINE_TEXT]))["label"].all()
    assert not marker.exists()

    torch.save(member.detector_.network.state_dict(), encoder / "pytorch_model.bin")
    (encoder / "model.safetensors").unlink()
    with pytest.raises(ModelError):
        PreClassifier().restore(folder)


def test_selection_drops_twins_and_weak_features():
    random = np.random.default_rng(0)
    labels, noise = np.arange(2000) % 2 == 1, random.normal(size=(3, 2000))
    strong = labels + noise[0]
    gappy = np.where(np.arange(2000) < 100, np.nan, noise[1] - labels)
    features = np.column_stack([0.3 * noise[2] - strong, strong, noise[2], gappy, np.ones(2000)])
    kept = select(features, labels, most_mutual=0.9, least_label=0.1)
    assert kept.tolist() == [False, True, False, True, False]


def test_a_route_is_corrected_unless_it_has_one_class():
    data = labelled_dataset(60, 45)
    machine, document = data.sentence_labels, data.batch.document_of
    called = machine | (document % 4 == 0)  # half of the people are called machines
    noise = np.random.default_rng(0).normal(0, 0.2, len(data))[document]
    columns = {
        "preclassifier.logit_human": np.zeros(len(called)),
        "preclassifier.logit_machine": 4.0 * called - 2,
        "preclassifier.label": called.astype(float),
        "linguistic.telling": np.where(document == 3, np.nan, machine + noise),
    }
    correctors = Correctors().fit(columns, data)
    logits = correctors.combine(columns, data.batch).logit
    assert np.mean((logits >= 0) == machine) > 0.95
    assert (logits[~called] == preclassifier_logits(columns)[~called]).all()
    assert "has no corrector" in correctors.notes()[1]


def test_jaccard_is_between_signs():
    space = Space(np.array([[1.0, 2, -1, -1], [-1, -1, 1, 1], [3, -1, 1, -1]]), "jaccard")
    assert space.distances(np.array([5.0, 1, -2, -3])) == pytest.approx([0, 1, 2 / 3])


def test_searched_maps_put_new_points_with_their_kind():
    random, labels = np.random.default_rng(0), np.arange(30) % 2 == 1
    centres = random.normal(size=(2, 40))[labels.astype(int)]
    states, new = (centres + 0.3 * random.normal(size=centres.shape) for _ in range(2))
    projection = Projection.fit(states, labels, search=True)
    placed = projection.place(new)
    for metric, fitted in zip(("cosine", "jaccard"), projection.maps, strict=True):
        places = np.column_stack([placed[f"umap_{metric}_{axis}"] for axis in (1, 2)])
        human, machine = (
            np.linalg.norm(places - fitted[side].mean(0), axis=1) for side in (~labels, labels)
        )
        assert ((machine < human) == labels).all()
    assert abs(np.corrcoef(placed["pca_1"], labels)[0, 1]) > 0.9
