"""The `default` and `deep` recipes, on tiny networks and on the shipped encoder."""

import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from paper_support import write_encoder
from samples import MACHINE_TEXT, human_text, labelled_dataset, labelled_rows, machine_text

from whowrote import Detector, checkpoints, progress
from whowrote.members.encoder import Encoder
from whowrote.members.surprise import Surprise
from whowrote.neural.windows import windows
from whowrote.text.batch import Batch


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return str(write_encoder(tmp_path_factory.mktemp("base"), head=False))


@given(st.integers(0, 3000), st.integers(40, 300), st.integers(0, 32))
def test_windows_answer_for_every_token_once(count, size, overlap):
    found, tokens = list(windows(count, size, overlap)), range(count)
    assert [token for _, kept in found for token in tokens[kept]] == list(tokens)
    for seen, kept in found:
        assert seen.start <= kept.start < kept.stop <= seen.stop <= seen.start + size


def test_the_default_recipe_trains_from_a_base_encoder(run, base, labelled_file, tmp_path):
    settings = "--set", f"base={base}", "--set", "steps=3"
    outcome = run("train", labelled_file, "-o", tmp_path / "model", *settings)
    assert outcome.status == 0, outcome.err
    machine, human = Detector.load(tmp_path / "model").check_many([MACHINE_TEXT, human_text(200)])
    assert machine.score > human.score
    assert "encoder" in [item.name for item in machine.evidence.members]


def test_an_interrupted_run_ends_as_an_unbroken_one_does(base, tmp_path, monkeypatch):
    monkeypatch.setattr("whowrote.neural.finetuning._SAVE_SECONDS", 0)
    data, probe = labelled_dataset(12), [machine_text(200, 99), human_text(200, 200)]
    member, trained = Encoder(base, steps=30, rate=0.02, frozen_layers=0), []
    unbroken = member.fit(data).columns(Batch(probe))["logit"]

    def stop_once(items, description):
        for item in items:
            if description == "Training the encoder":
                trained.append(item)
                if len(trained) == 11:
                    raise KeyboardInterrupt
            yield item

    shown = progress.display.set(stop_once)
    with checkpoints.kept_in(tmp_path):
        with pytest.raises(KeyboardInterrupt):
            member.fit(data)
        resumed = member.fit(data).columns(Batch(probe))["logit"]
    progress.display.reset(shown)
    assert trained == [*range(11), *range(10, 30)]
    assert resumed == pytest.approx(unbroken)
    first = Batch(probe).document_of == 0
    assert resumed[first].mean() > resumed[~first].mean()


def test_adapting_needs_no_torch_and_learns_the_users_labels(tmp_path):
    # The labels are swapped, so only what was learned here can get them right.
    swap = {"human": "machine", "machine": "human"}
    rows = [row | {"label": swap[row["label"]]} for row in labelled_rows(20)]
    data = tmp_path / "rows.jsonl"
    data.write_text("".join(json.dumps(row) + "\n" for row in rows))
    # The working directory comes first on the path, so this hides the real torch.
    (tmp_path / "torch.py").write_text("raise ModuleNotFoundError('torch')")
    command = [sys.executable, "-c", "from whowrote.cli import main; main()", "train", data]
    subprocess.run([*command, "-o", "m"], check=True, cwd=tmp_path)
    results = Detector.load(tmp_path / "m").check_many([MACHINE_TEXT, human_text(200, 150)])
    assert results[0].probability < 0.5 < results[1].probability


def test_a_missing_extra_gives_the_install_command(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    outcome = run("check", __file__, "--model", "deep")
    assert outcome.status == 1 and 'pip install ".[deep]"' in outcome.err


def test_shuffled_words_are_more_surprising():
    text = machine_text(40)
    batch = Batch([text, " ".join(np.random.default_rng(0).permutation(text.split()))])
    surprise = Surprise().columns(batch)["surprise"]
    assert surprise[batch.document_of == 0].max() < surprise[batch.document_of == 1].min()


def test_the_deep_model_judges_and_explains():
    machine, human = Detector.load("deep").check_many([MACHINE_TEXT, human_text(150)])
    assert (machine.verdict, human.verdict) == ("machine", "human")
    parts = {item.name: item.contribution for item in machine.evidence.members}
    assert parts["surprise"] != 0 and sum(parts.values()) == pytest.approx(machine.score)
