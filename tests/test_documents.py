"""Reading documents: formats, folders, exports, faults and limits."""

import os
import random
from io import BytesIO
from zipfile import ZipFile

import docx
import pytest
from document_makers import (
    ESSAY_KINDS,
    MAKERS,
    PICTURE,
    docx_of_xml,
    essay,
    odt_of_xml,
    pdf_of_pages,
    zip_of,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from whowrote.errors import InputError, TooLargeError
from whowrote.reading import limits
from whowrote.reading.documents import (
    Document,
    Failure,
    Skipped,
    read_bytes,
    read_document,
    read_documents,
)
from whowrote.text.batch import Batch

LONG = "the river rose again that spring and the town moved its market up the hill " * 4
SENTENCES = [f"The {word} stood by the gate for the whole of that afternoon." for word in "ABC"]


def text_of(data: bytes | str, name: str) -> str:
    return read_document(data.encode() if isinstance(data, str) else data, name).text


@pytest.mark.parametrize("kind", ESSAY_KINDS)
def test_every_format_gives_the_detector_the_same_sentences(kind):
    read, plain = (Batch([text_of(essay(each), f"essay.{each}")]) for each in (kind, "txt"))
    assert read.sentence_texts == plain.sentence_texts
    assert read.screening.judged.tolist() == plain.screening.judged.tolist()
    assert "\n\n> A library is" in read.texts[0]
    assert "```\nvisits = sum(branch.visits)\n```" in read.texts[0]


@pytest.mark.parametrize("kind", ["docx", "odt", "rtf", "pdf"])
def test_contents_decide_the_format(kind):
    assert text_of(essay(kind), "wrong.TXT") == text_of(essay(kind), f"essay.{kind}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["It\u2019s fine.", "café", "A £5 note.", "a " * 150_000 + "é."])
def test_encodings(encoding, text):
    assert text_of(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_a_mark(encoding):
    assert text_of(SENTENCES[0].encode(encoding), "a.txt") == SENTENCES[0]


def run(text: str, properties: str = "") -> str:
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def test_docx_is_read_with_changes_accepted():
    box = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    body = f"""
        <w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run("Kept ")}<w:ins>{run("added ")}</w:ins>
          <w:del><w:r><w:delText>gone</w:delText></w:r></w:del>
          <w:moveFrom>{run("gone")}</w:moveFrom>{run("gone", "<w:vanish/>")}</w:p>
        <w:p><w:moveTo>{run("moved.")}</w:moveTo><w:r><w:instrText>PAGE</w:instrText>
          <mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>
          </mc:AlternateContent></w:r></w:p>
        <w:tbl><w:tr><w:tc><w:p>{run("Cell.")}</w:p></w:tc></w:tr>
          <w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run("gone")}</w:p></w:tc></w:tr></w:tbl>"""
    assert text_of(docx_of_xml(body), "a.docx") == "Kept added moved.\n\nBoxed.\n\nCell."


def test_odt_is_read_with_changes_accepted():
    body = """<text:tracked-changes><text:changed-region><text:deletion><text:p>gone</text:p>
        </text:deletion></text:changed-region></text:tracked-changes>
        <text:p>Kept<text:change/><text:s/><text:change-start/>added.<text:change-end/></text:p>"""
    assert text_of(odt_of_xml(body), "a.odt") == "Kept added."


def test_rtf_is_read_with_changes_accepted():
    source = (
        r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}{\header gone\par}{\*\new gone}"
        r"Caf\'e9 {\deleted gone }{\v gone}{\revised added} \u8220\'93hi\u8221?"
        r"{\pict\bin3 }}}} \u-10179?\u-8704?\par "
        r"{\field{\*\fldinst HYPERLINK x}{\fldrslt link}}}"
    )
    assert text_of(source, "a.rtf") == "Café added \u201chi\u201d \U0001f600\n\nlink"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_rtf_with_unescaped_letters(encoding):
    assert text_of("{\\rtf1 café \\'e9}".encode(encoding), "a.rtf") == "café é"


def test_an_indented_passage_is_a_quotation_only_when_something_leads_into_it():
    document = docx.Document()
    document.add_paragraph("Summary")
    for lead_in in (LONG * 3 + "as she wrote:", LONG):
        document.add_paragraph(LONG).paragraph_format.left_indent = docx.shared.Inches(0.5)
        document.add_paragraph(lead_in)
    document.save(file := BytesIO())
    quoted = [part.startswith("> ") for part in text_of(file.getvalue(), "a.docx").split("\n\n")]
    assert quoted == [False, False, False, True, False]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<nav>No</nav><script>no()</script><p>One &amp; <b>t</b>wo<p>Three", "One & two\n\nThree"),
        ("<header>No</header><p hidden>No<p style='display: none'>No<p>Yes", "Yes"),
        ("<div>Cookies</div><main><header>Title</header>Text</main>", "Title\n\nText"),
        ("<p>Kept <del>gone </del><ins>added</ins><br>next", "Kept added\nnext"),
        ("<ol start=3><li><p>One<li>Two</ol>", "3. One\n\n4. Two"),
        ("<pre>A whole essay.</pre>", "A whole essay."),
        ("<meta charset=iso-8859-1><p>café", "café"),
        pytest.param("<div>" * 1500 + "Deep" + "</div>" * 1500 + "End", "Deep\n\nEnd", id="deep"),
    ],
)
def test_html(markup, expected):
    assert text_of(markup, "a.html") == expected


def test_markdown_loses_its_marks_and_keeps_indented_prose():
    source = "---\ntitle: No\n---\n# Title\n\n\tIndented *words*,<script> [a link](http://x.org)."
    assert text_of(source, "a.md") == "Title\n\nIndented words, a link."


def test_pdf_hyphens_and_running_heads_are_undone():
    pages = [
        ["Here is an exam-", "ple of a well-", "known fault in pre-", "and post-war print that"],
        ["runs over the page.", "", "Its co-operation is real co-", "operation."],
    ]
    assert text_of(pdf_of_pages(pages, "Chapter {page}: Print"), "a.pdf") == (
        "Here is an example of a well-known fault in pre- and post-war print that runs over the "
        "page.\n\nIts co-operation is real co-operation."
    )


def test_similar_sentences_on_each_page_are_not_heads():
    pages = [[f"Trial {n} began at noon.", "", f"It lasted {n} hours."] for n in (2, 3, 4)]
    assert text_of(pdf_of_pages(pages), "a.pdf").count(".") == 6


def test_a_typewritten_pdf_is_not_code():
    assert text_of(pdf_of_pages([SENTENCES], font="Courier"), "a.pdf") == " ".join(SENTENCES)


def test_pdf_pages_that_are_images_are_reported():
    document = read_document(pdf_of_pages([SENTENCES, PICTURE, [], PICTURE], "Essay"), "a.pdf")
    assert document.notes == ("Pages 2, 4 are only images, and were not read.",)
    assert SENTENCES[2] in document.text


OLD_OFFICE = b"\xd0\xcf\x11\xe0" + bytes(600)
FAULTS = {
    "scan.pdf": (pdf_of_pages([PICTURE, PICTURE], "Scanned {page}"), "scanned"),
    "locked.pdf": (pdf_of_pages([SENTENCES], encrypt="secret"), "encrypted"),
    "locked.docx": (OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    "locked.odt": (
        zip_of({"content.xml": "x", "META-INF/manifest.xml": "<a><encryption-data/></a>"}),
        "encrypted",
    ),
    "old.doc": (OLD_OFFICE, "Save it as DOCX"),
    "nothing.txt": (b"", "empty"),
    "blank.txt": (b" \n", "no text"),
    "blank.docx": (docx_of_xml("<w:p/>"), "no text"),
    "binary.txt": (random.Random(0).randbytes(2000), "not a text file"),
    "words.pdf": (b"Only words.", "not really a PDF"),
    "deep.html": (b"<div>" * 3000, "levels of nesting"),
    "swarm.docx": (docx_of_xml("<w:p/>" * limits.XML_TAGS.most), "XML tags"),
    "rows.csv": (b"text\nWords", "whowrote score"),
    **{f"cut.{kind}": (essay(kind)[:3000], "damaged") for kind in ("docx", "odt", "rtf", "pdf")},
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named(name):
    data, cause = FAULTS[name]
    with pytest.raises(InputError, match=cause):
        read_document(data, name)


def test_xml_entities_read_no_other_file(tmp_path):
    (secret := tmp_path / "secret").write_text("private")
    xml = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]><d><p><t>Seen &e;</t></p></d>'
    assert text_of(zip_of({"word/document.xml": xml}), "a.docx") == "Seen"


def test_limits(tmp_path):
    swollen = zip_of({"word/document.xml": bytes(limits.UNPACKED_BYTES.most + 1)})
    with pytest.raises(TooLargeError, match="unpacked DOCX"):
        read_document(swollen, "a.docx")
    with pytest.raises(TooLargeError, match="2,000 pages"):
        read_document(pdf_of_pages([[]] * (limits.PDF_PAGES.most + 1)), "a.pdf")
    (huge := tmp_path / "huge.txt").touch()
    os.truncate(huge, limits.FILE_BYTES.most + 1)
    crowd = zip_of({f"{number}.txt": "" for number in range(limits.EXPORT_FILES.most + 1)})
    refused = [*read_documents([huge]), *read_bytes(crowd, "a.zip")]
    assert [failure.too_large for failure in refused] == [True, True]


def test_a_folder_and_its_zip_export_list_the_same(tmp_path):
    files = {
        "10.TXT": b"Ten",
        "2.txt": b"Two",
        "bad.docx": b"x",
        "photo.jpg": b"x",
        "sub/essay.pdf": essay("pdf"),
        **dict.fromkeys(["~$2.docx", ".~lock.2.odt#", ".git/a.txt", "__MACOSX/a.txt"], b"x"),
    }
    (tmp_path / "class.zip").write_bytes(zip_of(files))
    ZipFile(tmp_path / "class.zip").extractall(tmp_path / "class")
    for root in (tmp_path / "class", tmp_path / "class.zip"):
        found = [
            (item.source.removeprefix(f"{root}/"), type(item)) for item in read_documents([root])
        ]
        assert found == [
            ("2.txt", Document),
            ("10.TXT", Document),
            ("bad.docx", Failure),
            ("photo.jpg", Skipped),
            ("sub/essay.pdf", Document),
        ]


def test_odd_entries_do_not_stop_a_folder(tmp_path):
    (tmp_path / "a-loop").symlink_to(tmp_path)
    (tmp_path / "b-dangling.txt").symlink_to(tmp_path / "nowhere")
    os.mkfifo(tmp_path / "c-pipe.txt")
    (tmp_path / os.fsdecode(b"d-caf\xe9.txt")).write_text("Words")
    found = list(read_documents([tmp_path]))
    assert list(map(type, found)) == [Skipped, Failure, Skipped, Document]
    assert found[-1].source.endswith("d-caf\ufffd.txt")


WORDS = st.sampled_from(
    ["the", "river", "Town", "café", "it\u2019s", "rose,", "fell.", "a&b", "7%"]
)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=120).map(" ".join), min_size=1, max_size=8))
def test_no_format_loses_or_adds_a_word(paragraphs):
    for kind, make in MAKERS.items():
        assert text_of(make(paragraphs), f"a.{kind}").split() == " ".join(paragraphs).split(), kind


def mutate(data: bytes, chance: random.Random) -> bytes:
    changed = bytearray(data)
    for _ in range(chance.choice([1, 2, 8])):
        at, other = chance.randrange(len(data)), chance.randrange(len(data))
        piece = chance.choice([b"", chance.randbytes(1), b"-99999", data[other : other + 40]])
        changed[at : at + chance.choice([0, len(piece), 30])] = piece
    return bytes(changed)


def damaged_copy(kind: str, chance: random.Random) -> bytes:
    if kind == "zip":
        return mutate(zip_of({"a.txt": LONG, "b.docx": essay("docx")}), chance)
    if kind in ("docx", "odt") and chance.random() < 0.7:
        package = ZipFile(BytesIO(essay(kind)))
        parts = {name: package.read(name) for name in package.namelist()}
        name = chance.choice([name for name in parts if name.endswith((".xml", ".rels"))])
        return zip_of(parts | {name: mutate(parts[name], chance)})
    return mutate(essay(kind), chance)


@pytest.mark.parametrize("kind", [*ESSAY_KINDS, "zip"])
def test_damage_gives_text_or_a_message(kind):
    chance = random.Random(kind)
    for _ in range(60):
        for item in read_bytes(damaged_copy(kind, chance), f"a.{kind}"):
            assert "".join(map(str, vars(item).values())).encode()
            assert not isinstance(item, Document) or item.text.strip()
