import csv
import datetime
import decimal
import gzip
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whowrote.errors import InputError, TooLargeError
from whowrote.tables import streams
from whowrote.tables.escaping import escape_formula
from whowrote.tables.files import read_table, write_table
from whowrote.tables.rows import Rows

FORMATS = ["csv", "tsv", "jsonl", "json", "parquet", "xlsx", "csv.gz", "jsonl.zst"]
RECORDS = [{"id": "1", "text": "Café, then tea."}, {"id": "2", "text": "Second"}]
CLEAN = 'id,text\n1,"Café, then tea."\n2,Second\n'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


def records(path, **options):
    return [record for rows in read_table(path, **options) for record in rows.to_records()]


def only_chunk(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    [rows] = read_table(path)
    return rows


@pytest.mark.parametrize("suffix", FORMATS)
@given(texts=st.lists(st.text() | st.text('",\t\r\n _x0D<r>/'), min_size=1, max_size=4))
def test_any_text_survives_writing_and_reading(folder, suffix, texts):
    texts = [f"a{text}" for text in texts]
    write_table(folder / f"t.{suffix}", [Rows.of({"text": texts, "id": ["x"] * len(texts)})])
    assert [record["text"] for record in records(folder / f"t.{suffix}")] == texts


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        "Essays\n\n" + CLEAN,
        CLEAN + ",\n  \n\n",
        "sep=;\nid;text\n1;Café, then tea.\n2;Second\n",
        "id\ttext\n1\tCafé, then tea.\n2\tSecond\n",
        'id, text\n1, "Café, then tea."\n2, Second\n',
    ],
)
def test_csv_as_people_save_it(tmp_path, content):
    rows = only_chunk(tmp_path / "t.CSV", content)
    assert (rows.records, rows.faults) == (RECORDS, {})


def test_another_encoding_is_named_and_not_guessed(tmp_path):
    rows = only_chunk(tmp_path / "t.csv", CLEAN.encode("cp1252"))
    assert list(rows.faults) == [0] and "--encoding" in rows.faults[0]
    assert records(tmp_path / "t.csv", encoding="cp1252") == RECORDS


def test_a_value_that_says_text_is_not_a_header(tmp_path):
    with pytest.raises(InputError, match=r"t\.csv: no column is named 'text'.*'kind', 'body'"):
        only_chunk(tmp_path / "t.csv", "kind,body\ntext,Hello\n")


def test_a_stray_quote_costs_one_row(tmp_path):
    rows = only_chunk(tmp_path / "t.csv", 'id,text\n1,"open\n2,fine\n3,"a, b"\n4,x,y\n5\n')
    assert rows.column("text")[1:3] == ["fine", "a, b"]
    assert rows.faults == {
        0: 'Line 2 has an unmatched quote: 1,"open',
        3: "Line 5 has a cell count of 3, not 2: 4,x,y",
        4: "Line 6 has a cell count of 1, not 2: 5",
    }


def test_tsv_without_quoting_keeps_its_quotation_marks(tmp_path):
    rows = only_chunk(tmp_path / "t.tsv", 'id\ttext\n1\t"Stop," she said\n2\t"Open\n3\tEnd\n')
    assert rows.column("text") == ['"Stop," she said', '"Open', "End"] and not rows.faults


def test_repeated_column_names_hide_nothing(tmp_path):
    rows = only_chunk(tmp_path / "t.csv", "a,a,a_2,text\n1,2,3,4\n")
    assert rows.records == [{"a": "1", "a_3": "2", "a_2": "3", "text": "4"}]


@given(st.lists(st.text('ab", ', max_size=6), max_size=8))
def test_no_line_of_a_broken_csv_is_lost(folder, lines):
    marked = [f"<{number}>{line}" for number, line in enumerate(lines)]
    rows = only_chunk(folder / "t.csv", "\n".join(["id,text", *marked]))
    kept = str([rows.records, rows.faults])
    assert all(f"<{number}>" in kept for number in range(len(lines)))


@pytest.mark.parametrize("suffix", FORMATS)
@given(place=st.floats(0, 1), junk=st.binary(max_size=6), cut=st.booleans())
def test_a_damaged_file_is_read_or_refused_by_name(folder, suffix, place, junk, cut):
    path, sound = folder / f"damaged.{suffix}", folder / f"sound.{suffix}"
    if not sound.exists():
        write_table(sound, [Rows.of({"id": [1, 2], "text": ["Café, then tea.", "Second"]})])
    data = sound.read_bytes()
    at = int(place * len(data))
    path.write_bytes(data[:at] + junk + (b"" if cut else data[at + len(junk) :]))
    try:
        assert all(isinstance(record, dict) for record in records(path))
    except InputError as error:
        assert str(error).startswith(f"{path}: ")


def test_json_lines_report_each_bad_line(tmp_path):
    deep = '{"text": ' + "[" * 5000 + "]" * 5000 + "}"
    rows = only_chunk(tmp_path / "t.jsonl", f'{{"text": "a"}}\n\n{{"text": \n7\n{deep}\n')
    assert rows.numbers == [1, 3, 4, 5] and list(rows.faults) == [1, 2, 3]
    assert rows.faults[1].endswith('{"text":')


def test_an_endless_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "MAX_ROW_CHARACTERS", 1000)
    with pytest.raises(TooLargeError, match="longer than 1,000"):
        only_chunk(tmp_path / "t.jsonl.gz", gzip.compress(b"a" * 10**6))


def test_xlsx_table_on_a_later_sheet_below_a_title(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["Essays"], [], [None, "id", " Text"], [None, 1, "One"], [], [None, 2, "Two", "x"]):
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    assert records(tmp_path / "t.xlsx") == [
        {"id": 1, " Text": "One"},
        {"id": 2, " Text": "Two", "column_4": "x"},
    ]


def test_text_never_becomes_a_formula(tmp_path):
    texts = ["=1+1", "+A1", " -2", "@SUM(A1)", "#REF!"]
    rows = Rows.of({"=text": texts, "number": [-1.5] * 5})
    write_table(tmp_path / "t.xlsx", [rows])
    write_table(tmp_path / "t.csv", [rows])
    cells = next(openpyxl.load_workbook(tmp_path / "t.xlsx").active.columns)
    assert [(cell.data_type, cell.value) for cell in cells] == [("s", t) for t in ["=text", *texts]]
    header, *body = csv.reader((tmp_path / "t.csv").read_text().splitlines())
    assert header[0] == "'=text" and body[:4] == [[f"'{text}", "-1.5"] for text in texts[:4]]
    assert escape_formula("plain - text") == "plain - text"


def test_xlsx_refuses_to_cut_a_text_and_keeps_the_old_file(tmp_path):
    (tmp_path / "t.xlsx").write_text("old")
    with pytest.raises(TooLargeError, match="row 2 has 40,000"):
        write_table(tmp_path / "t.xlsx", [Rows.of({"text": ["a" * 40_000]})])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_parquet_types_pass_through_and_become_plain_json(tmp_path):
    table = pa.table(
        {
            "text": pa.array(["a"]).dictionary_encode(),
            "when": pa.array([datetime.datetime(2024, 5, 1, 12)], pa.timestamp("ns")),
            "price": [decimal.Decimal("1.10")],
            "raw": [b"\xff"],
            "nested": [{"values": [float("nan"), 1.0]}],
        }
    )
    pq.write_table(table, tmp_path / "in.parquet")
    for name in ("out.parquet", "out.jsonl", "out.xlsx", "out.csv"):
        write_table(tmp_path / name, read_table(tmp_path / "in.parquet"))
    assert pq.read_schema(tmp_path / "out.parquet") == pq.read_schema(tmp_path / "in.parquet")
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {
        "text": "a",
        "when": "2024-05-01T12:00:00",
        "price": "1.10",
        "raw": "/w==",
        "nested": {"values": [None, 1.0]},
    }
