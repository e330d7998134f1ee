import csv
import gzip
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from samples import human_text, machine_text
from score_support import contents, records, wait_for, write_shard

from whowrote import Detector
from whowrote.result import SCALAR_FIELDS
from whowrote.tables import rows as table_rows
from whowrote.tables.files import read_table, write_table

ADDED = [f"whowrote_{name}" for name in (*SCALAR_FIELDS, "error")]


@pytest.fixture
def score(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: run("score", *arguments, "--model", "fast")


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(table_rows, "CHUNK_ROWS", 2)


@pytest.fixture
def judged(monkeypatch):
    """Collect every text that reaches the model."""
    texts, judge = [], Detector.judge
    monkeypatch.setattr(Detector, "judge", lambda d, b: texts.extend(b.texts) or judge(d, b))
    return texts


@pytest.mark.parametrize("source", ["csv", "tsv.zst", "jsonl.gz", "json", "parquet", "xlsx"])
@pytest.mark.parametrize("target", ["csv", "jsonl", "parquet", "xlsx"])
def test_rows_keep_their_order_and_get_the_librarys_results(
    score, fast, small_chunks, source, target
):
    rows = write_shard(Path("plain.jsonl"), 5)
    write_table(Path(f"in.{source}"), read_table(Path("plain.jsonl")))
    assert score(f"in.{source}", "-o", f"out.{target}").status == 0
    found = records(Path(f"out.{target}"))
    for row, scored, result in zip(
        rows, found, fast.check_many(r["text"] for r in rows), strict=True
    ):
        assert list(scored) == ["id", "text", *ADDED] and scored.items() >= row.items()
        assert scored["whowrote_verdict"] == result.verdict
        assert float(scored["whowrote_score"]) == pytest.approx(result.score, rel=1e-12)
    assert not list(Path().glob(".*"))


def test_null_and_malformed_rows_are_reported_in_place(score):
    Path("null.jsonl").write_text('{"text": null}\n{"text": 7}\n{"id": 1}\n{"text": "\\ud800 a"}\n')
    Path("bad.jsonl").write_bytes(b'{"text": "a"}\n{"text": "cut\n{"text": "\xff"}\n{"text": ""}\n')
    assert score("null.jsonl", "-o", "null.parquet").status == 0
    outcome = score("bad.jsonl", "-o", "bad.parquet")
    assert outcome.status == 1 and "bad.jsonl: Line 2" in outcome.err
    found = records(Path("null.parquet")) + records(Path("bad.parquet"))
    assert [row["whowrote_error"] is not None for row in found] == [1, 1, 1, 0, 0, 1, 1, 0]
    assert '{"text": "cut' in found[5]["whowrote_error"]
    assert {row["whowrote_verdict"] for row in found} == {"inconclusive"}


def test_columns_that_appear_or_change_type_later_are_kept(score, small_chunks):
    rows = [{"n": 1, "any": 1}, {"meta": {"a": 1}}, {"n": 1.5, "any": "x"}, {"meta": {"b": "c"}}]
    Path("in.jsonl").write_text("".join(json.dumps({"text": "a"} | row) + "\n" for row in rows))
    assert score("in.jsonl", "-o", "out.parquet").status == 0
    table = pq.read_table("out.parquet").to_pydict()
    assert (table["n"], table["any"]) == ([1, None, 1.5, None], ["1", None, "x", None])
    assert table["meta"][1::2] == [{"a": 1, "b": None}, {"a": None, "b": "c"}]


def test_json_lines_pass_through_as_written_and_can_be_scored_again(score):
    Path("in.jsonl").write_text('{"text":"a","n":1.10000000000000000001}\n')
    score("in.jsonl", "-o", "once.jsonl")
    score("once.jsonl", "-o", "twice.jsonl")
    assert Path("once.jsonl").read_text().startswith('{"text":"a","n":1.10000000000000000001,')
    assert Path("twice.jsonl").read_text().count("whowrote_verdict") == 1


def test_only_what_comes_from_elsewhere_is_escaped_in_csv(score):
    Path("a.csv").write_text("id,text\n007,=1+1\n")
    Path("b.jsonl").write_text('{"text": "=1+1", "extra": -1}\n')
    assert score("a.csv", "b.jsonl", "-o", "out.csv").status == 0
    own, other = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert (own["id"], own["text"], other["text"], other["extra"]) == ("007", "=1+1", "'=1+1", "-1")
    assert other["whowrote_source"].endswith("b.jsonl")


@pytest.mark.parametrize("inputs", ["in", "in/**/*.json*"])
def test_shards_keep_their_names_and_formats(score, inputs):
    write_shard(Path("in/a/0.jsonl"))
    Path("in/1.json.gz").write_bytes(gzip.compress(Path("in/a/0.jsonl").read_bytes()))
    Path("in/_SUCCESS").touch()
    assert score(inputs, "-o", "out").status == 0
    written = contents(Path("out"))
    assert written.keys() == {"a/0.jsonl", "1.json.gz"}
    assert gzip.decompress(written["1.json.gz"]) == written["a/0.jsonl"]
    assert score(inputs, "-o", "other", "--format", "parquet").status == 0
    assert contents(Path("other")).keys() == {"a/0.parquet", "1.parquet"}


def test_a_broken_shard_is_left_out_whole_and_can_be_repaired(score, small_chunks):
    rows = write_shard(Path("in/a.jsonl"), 200) + write_shard(Path("in/c.jsonl"))
    packed = gzip.compress(Path("in/a.jsonl").read_bytes())
    Path("in/b.jsonl.gz").write_bytes(packed[:-20])
    for output in ("all.jsonl", "out"):
        outcome = score("in", "-o", output)
        assert outcome.status == 1 and "b.jsonl.gz: the file is damaged" in outcome.err
    assert [row["id"] for row in records(Path("all.jsonl"))] == [row["id"] for row in rows]
    assert contents(Path("out")).keys() == {"a.jsonl", "c.jsonl"}
    Path("in/b.jsonl.gz").write_bytes(packed)
    assert score("in", "-o", "out").status == 0 and len(contents(Path("out"))) == 3


@pytest.mark.parametrize("output", ["in/a.jsonl", "in", "link.jsonl", "hard.jsonl"])
def test_an_input_is_never_overwritten(score, output):
    write_shard(Path("in/a.jsonl"))
    Path("link.jsonl").symlink_to("in/a.jsonl")
    os.link("in/a.jsonl", "hard.jsonl")
    before = contents(Path())
    outcome = score("in", "-o", output)
    assert outcome.status == 2 and "never overwritten" in outcome.err
    assert contents(Path()) == before


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("gone.csv -o out.csv", 1, "gone.csv: No such file"),
        ("a.jsonl -o out.csv --text-column body", 1, "'id', 'text'"),
        ("a.jsonl -o out.txt", 2, "must end in"),
        ("a.jsonl -o out --format doc", 2, "unknown"),
        ("a.jsonl a.json -o out --format csv", 2, "would both be written"),
        ("a.jsonl -o out.csv --encoding klingon", 2, "klingon"),
        ("a.jsonl -o out.csv --submission semeval", 2, ".jsonl"),
        ("a.jsonl -o out.json --submission alta", 1, "lists of sentences"),
        ("a.jsonl -o a.jsonl/out.csv", 1, "Cannot write"),
    ],
)
def test_a_wrong_call_names_its_cause_and_writes_nothing(score, arguments, status, cause):
    write_shard(Path("a.jsonl"))
    outcome = score(*arguments.split())
    assert outcome.status == status and cause in outcome.err
    assert os.listdir() == ["a.jsonl"]  # noqa: PTH208


def test_rows_that_each_bring_a_new_key_are_refused_for_fixed_columns(score):
    Path("in.jsonl").write_text("".join(f'{{"text": "a", "k{n}": 1}}\n' for n in range(6000)))
    assert "in.jsonl: the rows have over 5,000 columns" in score("in.jsonl", "-o", "out.csv").err
    assert score("in.jsonl", "-o", "out.jsonl").status == 0


def test_a_table_without_rows_gives_one_with_the_columns(score):
    Path("in.csv").write_text("id,text\n")
    assert score("in.csv", "-o", "out.parquet").status == 0
    assert pq.read_schema("out.parquet").names == ["id", "text", *ADDED]


def test_a_template_is_left_unjudged(score):
    Path("prompt.txt").write_text(machine_text(200))
    Path("in.jsonl").write_text(json.dumps({"text": machine_text(200)}))
    score("in.jsonl", "-o", "out.jsonl", "--ignore", "prompt.txt")
    assert records(Path("out.jsonl"))[0]["whowrote_words"] == 0


def test_resuming_does_only_what_is_missing_and_refuses_changes(score, judged):
    for name in "ab":
        write_shard(Path(f"in/{name}.jsonl"))
    score("in", "-o", "in/out")
    whole = contents(Path("in/out"))
    Path("in/out/b.jsonl").unlink()
    judged.clear()
    assert "Rows in in/out: 8" in score("in", "-o", "in/out").err
    assert len(judged) == 4 and contents(Path("in/out")) == whole

    changed = score("in", "-o", "in/out", "--false-positive-rate", "0.05")
    assert changed.status == 2 and "false_positive_rate has changed" in changed.err
    write_shard(Path("in/a.jsonl"), 6)
    assert "a.jsonl has changed" in score("in", "-o", "in/out").err
    assert contents(Path("in/out")) == whole
    assert "Rows in in/out: 10" in score("in", "-o", "in/out", "--restart").err


def test_resuming_with_another_model_is_refused(score, run, labelled_file):
    write_shard(Path("in/a.jsonl"))
    score("in", "-o", "out")
    assert run("train", labelled_file, "-o", "own", "--recipe", "fast").status == 0
    outcome = run("score", "in", "-o", "out", "--model", "own")
    assert outcome.status == 2 and "model has changed" in outcome.err


@pytest.mark.parametrize(("output", "sign"), [("", "*.jsonl"), ("all.csv", ".*/*/*.state")])
def test_a_killed_run_resumes_to_the_same_bytes(score, judged, output, sign):
    for number in range(3):
        write_shard(Path(f"in/{number}.jsonl"), 1500, 500)
    score("in", "-o", f"whole/{output}")
    whowrote = Path(sys.executable).with_name("whowrote")
    command = [whowrote, "score", "in", "-o", f"out/{output}", "--model", "fast", "--workers", "1"]
    with subprocess.Popen(command) as process:
        wait_for(lambda: len(list(Path("out").glob(sign))) > (2 if output else 0))
        process.kill()
    whole = contents(Path("whole"))
    assert all(path.read_bytes() == whole[path.name] for path in Path("out").glob("[!.]*"))
    judged.clear()
    assert score("in", "-o", f"out/{output}").status == 0
    assert contents(Path("out")) == whole and 0 < len(judged) < 4500


def test_alta_answer_keeps_the_split_and_uses_the_plain_decision(score, run):
    sentences = [human_text(40), "", "no stop", machine_text(60), machine_text(40, 1)]
    articles = [
        {"id": 7, "sent": sentences, "domain": "news"},
        {"id": 8, "sent": [], "domain": "x"},
    ]
    Path("test.json").write_text(json.dumps(articles, indent=4))
    assert score("test.json", "-o", "answer.json").status == 0
    first, second = json.loads(Path("answer.json").read_text())
    assert second == {"id": 8, "sent_and_label": [], "domain": "x"}
    assert [sentence for sentence, _ in first["sent_and_label"]] == sentences
    assert first["sent_and_label"][3][1] == "machine"
    figures = json.loads(run("evaluate", "answer.json", "--model", "fast", "--json").out)
    assert figures["sentences"]["accuracy"] == 1


def test_semeval_submission(score, fast):
    rows = write_shard(Path("test.jsonl"))
    assert score("test.jsonl", "-o", "answer.jsonl", "--submission", "semeval").status == 0
    assert list(map(json.loads, Path("answer.jsonl").read_text().splitlines())) == [
        {"id": row["id"], "label": int(fast.check(row["text"]).probability >= 0.5)} for row in rows
    ]


@pytest.mark.parametrize("library", ["pandas", "polars", "datasets"])
def test_the_documented_examples_agree_with_the_command(score, library, monkeypatch):
    monkeypatch.setenv("HF_DATASETS_CACHE", str(Path("cache").absolute()))
    monkeypatch.setenv("HF_UPDATE_DOWNLOAD_COUNTS", "0")
    pytest.importorskip(library)
    write_shard(Path("plain.jsonl"))
    with Path("plain.jsonl").open("a") as file:
        file.write('{"id": "null", "text": null}\n')
    write_table(Path("corpus.parquet"), read_table(Path("plain.jsonl")))
    score("corpus.parquet", "-o", "expected.parquet")
    manual = (Path(__file__).parents[1] / "docs" / "scoring.md").read_text()
    setup, *examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    exec(setup + next(example for example in examples if f"import {library}" in example), {})
    assert records(Path("scored.parquet")) == records(Path("expected.parquet"))
