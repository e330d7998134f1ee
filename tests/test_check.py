"""`whowrote check`, as a person calls it."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import pyarrow.parquet as pq
import pytest
from document_makers import ESSAY_KINDS, ESSAYS, MAKERS, PICTURE, pdf_of_pages
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from samples import MACHINE_PARAGRAPHS, MACHINE_TEXT, human_text

from whowrote.report import wording
from whowrote.report.html import notebook_html


@pytest.fixture
def check(run):
    return lambda *arguments: run("check", "--model", "fast", *arguments)


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "class").mkdir()
    (folder / "machine.txt").write_text(MACHINE_TEXT)
    (folder / "person.md").write_text(human_text(), "utf-8")
    (folder / "broken.docx").write_bytes(b"PK\x03\x04")
    (folder / "photo.jpg").touch()
    (folder / "~$broken.docx").touch()
    return folder


def records(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_one_document_shows_verdict_text_and_evidence(check, folder, fast):
    status, out, _ = check(folder / "machine.txt")
    assert status == 0
    assert "This reads like a language model's writing" in out
    assert "not proof" in out
    assert f"[[{MACHINE_TEXT}]]" in out
    assert f"{fast.check(MACHINE_TEXT).score:+.2f}  score" in out
    assert fast.info.hash in out


def test_a_batch_goes_on_past_a_bad_file(check, folder):
    status, out, err = check(folder, "--false-positive-rate", "0.01")
    verdicts = {line.split()[0]: line for line in out.splitlines() if str(folder) in line}
    assert status == 1
    assert "Likely machine" in verdicts[str(folder / "machine.txt")]
    assert "machine" not in verdicts[str(folder / "person.md")]
    assert "Not read" in verdicts[str(folder / "broken.docx")]
    assert "2 documents judged, expect up to 0.02 false flags" in out
    assert "broken.docx: This file is damaged" in err
    assert f"Skipped: {folder / 'photo.jpg'}" in err
    assert "~$" not in out + err


def test_json_is_the_result_with_its_source(check, folder, fast):
    broken, machine, _ = records(check(folder, "--json"))
    assert set(broken) == {"source", "error"}
    assert machine == {"source": str(folder / "machine.txt"), **fast.check(MACHINE_TEXT).to_dict()}


def test_every_format_gets_the_same_score(check):
    lines = records(check("--json", *(ESSAYS / f"essay.{kind}" for kind in ESSAY_KINDS)))
    assert len(lines) == len(ESSAY_KINDS)
    assert len({(line["verdict"], line["score"], line["words"]) for line in lines}) == 1


def test_corpus_texts_get_the_same_verdict_in_every_format(check, corpus, tmp_path):
    for source in ("asap", "argugpt", "gede"):
        for text in pq.read_table(corpus / "dev" / f"{source}.parquet")["text"].to_pylist()[:3]:
            for kind, make in MAKERS.items():
                (tmp_path / f"essay.{kind}").write_bytes(make(text.split("\n\n")))
            assert len({line["verdict"] for line in records(check(tmp_path, "--json"))}) == 1


def test_ignored_wording_is_not_judged(check, tmp_path):
    (prompt := tmp_path / "prompt.docx").write_bytes(MAKERS["docx"](MACHINE_PARAGRAPHS[:3]))
    (essay := tmp_path / "essay.txt").write_text(f"{MACHINE_TEXT}\n\n{human_text()}", "utf-8")
    [whole] = records(check(essay, "--json"))
    [rest] = records(check(essay, "--json", "--ignore", prompt))
    assert whole["verdict"] == "mixed"
    assert rest["machine_share"] == 0
    assert not any(s["judged"] for s in rest["sentences"] if s["end"] <= len(MACHINE_TEXT))
    assert check(essay, "--ignore", tmp_path / "absent.txt").status == 2


def test_image_pages_are_reported_everywhere(check, tmp_path):
    lines = MACHINE_PARAGRAPHS[0].split(". ")
    (path := tmp_path / "a.pdf").write_bytes(pdf_of_pages([lines, PICTURE]))
    for arguments in ([], ["--json"], [path]):
        assert "Page 2 is only an image" in check(path, *arguments).out


def test_nothing_to_check_is_an_error(check, tmp_path):
    assert "folder is empty" in check(tmp_path).err
    (tmp_path / "photo.jpg").touch()
    assert check(tmp_path).status == 1
    assert "No such file" in check(tmp_path / "absent.txt").err


def test_text_and_names_cannot_drive_the_terminal(check, tmp_path, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLUMNS", "300")
    (path := tmp_path / "[red]\x1b]0;x\x07.txt").write_text(f"[bold] \x1b[2J {MACHINE_TEXT}")
    for out in (check(path).out, check(path, path).out):
        assert "\x1b[2J" not in out
        assert "\x1b]0" not in out
        assert "[red]\\x1b]0;x\\x07.txt" in out
    assert "[bold] \\x1b[2J" in check(path).out


def test_standard_input_on_a_terminal_without_unicode():
    done = subprocess.run(
        [
            sys.executable,
            "-c",
            "from whowrote.cli import main; main()",
            "check",
            "-",
            "--model=fast",
        ],
        input=f"\U0001f600 {MACHINE_TEXT}".encode("utf-16"),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        check=True,
    )
    assert b"reads like a language model" in done.stdout


def test_the_report_is_self_contained_and_can_be_written_again(check, folder, fast):
    for _ in range(2):
        check(folder, "--html", report := folder / "report.html")
    page = html.fromstring(report.read_bytes())
    assert len(page.xpath("//table[@class='index']/tbody/tr")) == 3
    assert [f"#{name}" for name in page.xpath("//article/@id")] == page.xpath("//@href | //@src")
    assert page.find_class("text")[0].text_content() == MACHINE_TEXT
    for statement in (fast.info.hash, "at most 1 in 200", *wording.LIMITS):
        assert statement in page.text_content()


def test_the_report_never_replaces_a_document(check, folder):
    (page := folder / "essay.html").write_text("<p>Mine</p>")
    assert check(folder, "--html", page).status == 2
    assert check(page, "--html", folder / "machine.txt").status == 2
    assert page.read_text() == "<p>Mine</p>"


@given(st.text(st.sampled_from("ab <>&\"'.\n\U0001f600\u200b")))
def test_a_notebook_shows_exactly_the_text(fast, extra):
    text = f"<img src=x>{extra} {MACHINE_PARAGRAPHS[0]}{extra}"
    fragment = html.fromstring(notebook_html(fast.check(text)))
    assert fragment.find_class("text")[0].text_content() == text
    assert not fragment.xpath("//script | //img")


def test_a_model_without_a_promise_shows_no_rate(fast):
    result = fast.check(MACHINE_TEXT)
    model = replace(result.model, false_positive_rate=None, caveat="It was checked on few texts.")
    shown = notebook_html(replace(result, p_value=None, model=model))
    assert model.caveat in shown
    assert "1 in " not in shown


@given(st.floats(1e-5, 0.5))
def test_a_frequency_never_seems_rarer_than_it_is(rate):
    count = int(wording.frequency(rate).removeprefix("1 in ").replace(",", ""))
    assert rate * 0.999 <= 1 / count <= rate * 1.5
