import json

import pytest

from whowrote.errors import InputError
from whowrote.reading.labelled import read_labelled
from whowrote.tables.files import write_table
from whowrote.tables.rows import Rows


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def labelled(*paths, **options):
    return [(one.text, one.label) for one in read_labelled(paths, **options).examples]


@pytest.mark.parametrize("suffix", ["csv", "tsv.gz", "jsonl", "json", "parquet", "xlsx"])
def test_every_table_format_gives_the_same_examples(tmp_path, suffix):
    columns = {
        "Text": ["One. Two.", "Three."],
        "LABEL ": ["mixed", " Human"],
        "machine_spans": [[[5, 9]], None],
        "group": [12.0, 12.0],
        "non_native": [False, True],
    }
    write_table(tmp_path / f"essays.{suffix}", [Rows.of(columns)])
    data = read_labelled([tmp_path])
    assert data.sentence_labels.tolist() == [False, True, False]
    assert [(e.label, e.source, e.group, e.non_native) for e in data.examples] == [
        ("mixed", "essays", "12", False),
        ("human", "essays", "12", True),
    ]


def test_semeval_zero_is_human(tmp_path):
    lines = '{"text": "A", "label": 0, "id": 0}\n{"text": "B", "label": 1, "model": "bloomz"}'
    first, second = read_labelled([save(tmp_path / "a.jsonl", lines)]).examples
    assert (first.label, first.id) == ("human", "0")
    assert (second.label, second.generator) == ("machine", "bloomz")


def test_alta_keeps_its_own_sentences(tmp_path):
    pairs = [["One. Still one.", "human"], ["no stop", "machine"], ["Last.", "human"]]
    article = {"id": 7, "sent_and_label": pairs, "domain": "news"}
    data = read_labelled([save(tmp_path / "a.json", json.dumps([article], indent=2))])
    assert data.batch.sentence_texts == [sentence for sentence, _ in pairs]
    assert data.sentence_labels.tolist() == [False, True, False]
    assert (data.examples[0].label, data.batch.domains) == ("mixed", ["news"])


def test_folders_named_after_labels(tmp_path):
    save(tmp_path / "class" / "Human" / "term" / "a.txt", "First.")
    save(tmp_path / "class" / "machine" / "b.md", "Second.")
    save(tmp_path / "class" / "machine" / ".hidden.txt", "No.")
    save(tmp_path / "class" / "README.md", "No.")
    assert labelled(tmp_path) == [("First.", "human"), ("Second.", "machine")]
    assert read_labelled([tmp_path / "class" / "machine"]).examples[0].source == "class"


def test_a_default_label_serves_tables_and_documents(tmp_path):
    save(tmp_path / "a.csv", "essay\nFirst.\n")
    save(tmp_path / "b.txt", "Second.")
    found = labelled(tmp_path, tmp_path / "b.txt", text_column="essay", default_label="human")
    assert found == [("First.", "human"), ("Second.", "human")]


@pytest.mark.parametrize("names", [("train/a.csv", "test/a.csv"), ("x_train.csv", "x_dev.csv")])
def test_a_folder_of_splits_is_never_read_whole(tmp_path, names):
    paths = [save(tmp_path / name, "text,label\nA,human\n") for name in names]
    with pytest.raises(InputError, match="several splits"):
        read_labelled([tmp_path])
    assert len(read_labelled(paths)) == 2


def test_credits_come_from_the_listing_above(tmp_path):
    entry = {"credit": "Python Software Foundation", "licence": "PSF"}
    save(tmp_path / "sources.json", json.dumps({"docs": entry | {"rows": 1}, "other": entry}))
    save(tmp_path / "train" / "docs.csv", "text,label\nA,human\n")
    assert read_labelled([tmp_path / "train"]).credits == {"docs": entry}


def test_bad_rows_and_files_are_errors_unless_someone_is_told(tmp_path):
    save(tmp_path / "a.csv", "text,label\nA,human\n,human\nC,\nD,mixed\n")
    save(tmp_path / "b.parquet", "not Parquet")
    with pytest.raises(InputError, match=r"a\.csv: Row 3 has no text"):
        read_labelled([tmp_path])
    skipped = []
    assert labelled(tmp_path, on_skip=skipped.append) == [("A", "human")]
    causes = ["no text", "no label", "needs machine_spans", "b.parquet"]
    assert all(cause in fault for cause, fault in zip(causes, skipped, strict=True))


@pytest.mark.parametrize(
    ("content", "column", "cause"),
    [
        ("text,label\nA,human\nB,robot\n", None, "Row 3 has the unknown label 'robot'"),
        ("text,kind\nA,human\n", None, "--label-column"),
        ("text,is_human\nA,1\n", "is_human", "would be read as machine"),
        ("text,label\n", None, "No labelled texts"),
    ],
)
def test_labels_that_cannot_be_trusted_stop_the_reading(tmp_path, content, column, cause):
    with pytest.raises(InputError, match=cause):
        read_labelled([save(tmp_path / "a.csv", content)], label_column=column, on_skip=print)
