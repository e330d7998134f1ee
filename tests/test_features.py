"""The linguistic features: as a transformer, and through `whowrote features`."""

import csv
import io
import json
import math
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from paper_support import LEXICONS, write_encoder, write_lexicons
from samples import MACHINE_TEXT, SHARED, human_text, labelled_rows
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from whowrote.errors import InputError, ModelError
from whowrote.estimators import LinguisticFeatures
from whowrote.features import lexicons
from whowrote.features.passages import Passages
from whowrote.text.batch import Batch


@pytest.fixture
def lists(tmp_path):
    return write_lexicons(tmp_path / "lists")


def measure(text, families, reference=("Words.",), labels=None, **settings):
    transformer = LinguisticFeatures(families, **settings).fit(reference, labels)
    values = transformer.transform([text])[0]
    return dict(zip(transformer.get_feature_names_out(), values, strict=True))


def test_counts():
    assert measure("The cat sat down. No, the cat never sat!", "counts") == pytest.approx(
        {
            "words_per_sentence": 4.5,
            "punctuation_per_word": 3 / 9,
            "type_token_ratio": 6 / 9,
            "unique_words": 6,
            "word_length": 29 / 9,
            "vowels_per_word": 10 / 9,
            "content_word_share": 5 / 9,
            "hapaxes": 3,
            "negations": 2,
            "flesch_reading_ease": 206.835 - 1.015 * 4.5 - 84.6 * 10 / 9,
        }
    )


def test_syntax():
    found = measure("The old house was built by two men. She smiled.", "syntax")
    expected = {
        "nouns_per_word": 2 / 10,
        "verbs_per_word": 3 / 10,
        "determiners_per_word": 1 / 10,
        "determiners_per_content_word": 1 / 6,
        "adjectives_per_noun": 1 / 2,
        "max_tree_depth": 3,
        "mean_tree_depth": 2,
        "passives_per_sentence": 1 / 2,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_frequencies_come_from_the_human_texts_alone():
    reference = ["cat " * 12 + "dog", "bird " * 20]
    found = measure("The cat, dog and bird.", "frequency", reference, ["human", "machine"])
    assert list(found.values()) == pytest.approx([math.log(12) / 2, 1 / 3, 1 / 3, 1])
    with pytest.raises(InputError, match="needs human texts"):
        measure("Cats.", "frequency", reference, [1, 1])


def test_word_lists_give_shares_of_the_content_words(lists):
    text = "The cats ran, and the colors failed xqzzy."
    found = measure(text, "vocabulary,stems,lemmas", lexicons=str(lists))
    expected = {
        "cefr_a1_stem_share": 1 / 5,
        "cefr_a1_lemma_share": 2 / 5,  # a lemma, but no stem, joins "ran" to "run"
        "cefr_a2_stem_share": 1 / 5,
        "cefr_all_lemma_share": 3 / 5,
        "negative_stem_share": 1 / 5,
        "fiction_share": 1 / 5,
        "wikipedia_share": 0,
        "top_10_percent_share": 4 / 5,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_nothing_carries_over_between_texts_and_undefined_is_nan(lists):
    families = "counts,readability,syntax,frequency,vocabulary,stems,lemmas"
    transformer = LinguisticFeatures(families, str(lists)).fit([human_text()])
    texts = [human_text(100), "", "She smiled.", "?", "and the"]
    together = transformer.transform(texts)
    np.testing.assert_array_equal(together, [transformer.transform([t])[0] for t in texts])
    assert np.isfinite(together[0]).all()
    assert not np.nan_to_num(together[1]).any()
    assert np.isnan(together[4, transformer.names_.index("fiction_share")])


def test_the_transformer_works_in_a_pipeline():
    rows = labelled_rows(12)
    steps = LinguisticFeatures("counts"), SimpleImputer(), StandardScaler(), LogisticRegression()
    texts, labels = ([row[name] for row in rows] for name in ("text", "label"))
    assert cross_val_score(make_pipeline(*steps), texts, labels, cv=2).mean() > 0.8
    frame = LinguisticFeatures("counts").set_output(transform="pandas").fit_transform(texts)
    assert frame["unique_words"].min() > 10


def test_the_published_sentiment_model():
    transformer = LinguisticFeatures("sentiment").fit([])
    glad, cross = transformer.transform(["What a wonderful day!", "This is dreadful."])
    assert transformer.names_ == ["sentiment_negative", "sentiment_positive"]
    assert glad[1] > glad[0] and cross[0] > cross[1]


def test_a_style_model_reads_to_the_end_and_must_have_a_head(tmp_path):
    models = {"emotion": str(write_encoder(tmp_path / "moods", ("Joy", "Fear", "Anger")))}
    one, other = (
        measure("the " * 200 + end * 30, "emotion", style_models=models) for end in ("a ", "is ")
    )
    assert list(one) == ["emotion_joy", "emotion_fear", "emotion_anger"]
    assert one != other
    headless = {"emotion": str(write_encoder(tmp_path / "bare", head=False))}
    with pytest.raises(ModelError, match="no trained classification head"):
        measure("Text.", "emotion", style_models=headless)


@given(st.lists(st.integers(0, 400), max_size=4), st.integers(20, 200))
def test_windows_cover_every_sentence_and_stay_near_their_size(lengths, size):
    batch = Batch([human_text(length, length) for length in lengths])
    windows = Passages.windows(batch, size)
    assert set(windows.of_sentence) == set(range(windows.count))
    for window in range(windows.count):
        own = windows.of_sentence == window
        assert len(set(batch.document_of[own])) == len(set(batch.screening.judged[own])) == 1
        assert batch.words[own].sum() <= size + batch.words[own].max()


@pytest.fixture
def home_of_lists(lists, tmp_path, monkeypatch):
    """Serve the negative words as a ZIP archive, in place of their real home."""
    content = LEXICONS["negative-words.txt"]
    with zipfile.ZipFile(lists / "opinion.zip", "w") as archive:
        archive.writestr("opinion/negative.txt", content)
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=lists)
    )
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    source = lexicons.Source(
        "negative-words.txt",
        ("negative",),
        f"http://127.0.0.1:{server.server_port}/opinion.zip",
        lexicons.checksum({"negative": ["error", "fail"]}),
        "opinion/negative.txt",
    )
    monkeypatch.setattr(lexicons, "SOURCES", [source])
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield lists / "opinion.zip"
    server.shutdown()
    server.server_close()


def test_a_list_is_downloaded_once(home_of_lists):
    assert lexicons.load_lists(["negative"]) == {"negative": ["error", "fail"]}
    home_of_lists.unlink()
    assert lexicons.load_lists(["negative"]) == {"negative": ["error", "fail"]}


def test_a_bad_download_is_refused_and_not_kept(home_of_lists):
    with zipfile.ZipFile(home_of_lists, "w") as archive:
        archive.writestr("opinion/negative.txt", "other words")
    with pytest.raises(InputError, match="checksum"):
        lexicons.load_lists(["negative"])
    home_of_lists.unlink()
    with pytest.raises(InputError, match="Could not download"):
        lexicons.load_lists(["negative"])
    assert not lexicons.cache_folder().exists()


def test_the_checksums_are_those_of_the_published_lists():
    if not (SHARED / "lexicons").is_dir():
        pytest.skip("the word lists are not beside the checkout")
    for source in lexicons.SOURCES:
        lists = lexicons.load_lists(source.lists, SHARED / "lexicons")
        assert lexicons.checksum(lists) == source.checksum


def read_csv(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


def test_documents_get_a_row_each_and_a_bad_one_its_error(run, tmp_path):
    folder, output = tmp_path / "class", tmp_path / "out.csv"
    folder.mkdir()
    (folder / "a.txt").write_text("The cat sat down.")
    (folder / "b.docx").write_text("not a document")
    (folder / "c.html").write_text("<p>The cat <b>sat</b>\n down.</p>")
    outcome = run("features", folder, "-o", output)
    text, broken, page = read_csv(output)
    assert outcome.status == 1 and "b.docx" in outcome.err
    assert (text["words_per_sentence"], text["nouns_per_word"], text["error"]) == (
        "4.0",
        "0.25",
        "",
    )
    assert text | {"source": ""} == page | {"source": ""}
    assert broken["error"] and broken["unique_words"] == ""


def test_a_table_keeps_its_rows_and_columns(run, lists, tmp_path):
    rows = [{"Body": "Cats run.", "word_count": 99}, {"Body": "", "word_count": 0}]
    table, output = tmp_path / "in.jsonl", tmp_path / "out.parquet"
    table.write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "human.csv").write_text("Body\nCats purr.\n")
    options = "--lexicons", lists, "--reference", tmp_path / "human.csv", "--text-column", "body"
    assert run("features", table, "-o", output, *options).status == 0
    first, empty = pq.read_table(output).to_pylist()
    assert (first["Body"], first["word_count"], first["whowrote_word_count"]) == (
        "Cats run.",
        99,
        2,
    )
    assert (first["cefr_a1_stem_share"], first["reference_hapax_share"]) == (1, 0.5)
    assert empty["type_token_ratio"] is None


def test_one_missing_table_does_not_end_the_batch(run, tmp_path):
    (tmp_path / "a.txt").write_text(MACHINE_TEXT)
    (tmp_path / "b.csv").write_text("id,text\n7,Cats run.\n")
    paths = (tmp_path / name for name in ("gone.csv", "a.txt", "b.csv"))
    outcome = run("features", *paths, "-o", tmp_path / "out.csv", "--families", "counts")
    assert outcome.status == 1 and "gone.csv" in outcome.err
    assert [row["id"] for row in read_csv(tmp_path / "out.csv")] == ["", "7"]


@pytest.mark.parametrize(
    ("output", "options", "status", "message"),
    [
        ("in.csv", [], 2, "also an input"),
        ("out.doc", [], 2, "must end in"),
        ("out.csv", ["--families", "rhyme"], 2, "Unknown feature family 'rhyme'"),
        ("out.csv", ["--families", "frequency"], 2, "--reference"),
        ("out.csv", ["--families", "stems", "--lexicons", "."], 1, "is missing"),
        ("out.csv", ["--text-column", "body"], 1, "no column is named"),
        ("out.csv", ["--model", "fast"], 2, "not a fusion model"),
    ],
)
def test_a_wrong_call_writes_nothing(run, tmp_path, monkeypatch, output, options, status, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("text\nCats run.\n")
    outcome = run("features", "in.csv", "-o", output, *options)
    assert (outcome.status, message in outcome.err) == (status, True), outcome.err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "in.csv": "text\nCats run.\n"
    }
