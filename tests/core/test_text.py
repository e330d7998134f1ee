"""Cleaning, sentences and screening, as a caller of `Detector` sees them."""

import inspect
import re
import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import MACHINE_PARAGRAPHS, MACHINE_TEXT, human_text

from whowrote import Detector

DISGUISES = {
    "lookalikes": lambda t: t.translate(str.maketrans("aeoT", "\u0430\u0435\u043e\u03a4")),
    "zero width": lambda t: re.sub(r"(?<=[a-z])(?=[aeiou])", "\u200b", t),
    "odd spaces": lambda t: t.replace(" ", "\u2009\u00a0"),
    "wrapped": lambda t: textwrap.fill(t, 31, break_long_words=False).replace("\n", "\r\n"),
    "one paragraph": lambda t: " ".join(t.split()),
    "curly quotes": lambda t: t.replace("'", "\u2019"),
    "ligatures": lambda t: t.replace("fi", "\ufb01"),
    "full width": lambda t: t.replace("s", "\uff53"),
    "emphasis": lambda t: t.replace(" the ", " **the** "),
    "bullets": lambda t: "- " + t.replace("\n\n", "\n- "),
    "numbered": lambda t: "1. " + t.replace("\n\n", "\n12) "),
    "spaced punctuation": lambda t: t.replace(", ", " , "),
}
# Model-written.
OTHER_LANGUAGES = [
    "Вчера вечером мы долго гуляли по старому городу и говорили о том, как быстро идёт время. ",  # noqa: RUF001
    "Χθες το βράδυ περπατήσαμε στην παλιά πόλη και μιλήσαμε για τον χρόνο που περνά. ",  # noqa: RUF001
    "Gestern sind wir lange durch die alte Stadt gegangen und haben über die Zeit gesprochen. ",
    "Ayer por la tarde caminamos por la ciudad vieja y hablamos de cómo pasa el tiempo. ",
    "Hier soir, nous avons marché dans la vieille ville et parlé du temps qui passe. ",
    "Eilen illalla kävelimme pitkään vanhassa kaupungissa puhuen ajan kulumisesta. ",
    "昨天晚上我们在老城区走了很久。我们谈到了时间过得有多快。",
]
TABLE = "\n".join(f"| Item {n} | {n * 37} | {n / 7:.2f} | Q{n % 4} |" for n in range(40))
REFERENCES = "\n".join(
    f"Author, A. B., & Writer, C. ({1990 + n}). Notes on sample topics. "
    f"Journal of Examples, {n}(2), {n * 9}-{n * 9 + 20}."
    for n in range(20)
)
CODE = "\n".join(f"for (int i = 0; i < n{n}; i++) {{ sum[i] += f(x_{n}); }}" for n in range(20))
PIECES = [*".!?\"'`*-_>|(\n\r\t 19aZ", "\n\n", "```", "\u200b", "\ufb03", "\U0001f600", "\ud800"]
awkward_text = st.lists(
    st.one_of(st.sampled_from([*PIECES, *MACHINE_PARAGRAPHS]), st.text(max_size=8)), max_size=40
).map("".join)


def pieces(result):
    return [result.text[sentence.start : sentence.end] for sentence in result.sentences]


@pytest.mark.parametrize("disguise", DISGUISES.values(), ids=DISGUISES)
@pytest.mark.parametrize("text", [MACHINE_TEXT, human_text(250)], ids=["machine", "human"])
def test_layout_and_disguises_leave_the_score_as_it_is(fast, text, disguise):
    plain, disguised = fast.check_many([text, disguise(text)])
    assert (disguised.verdict, disguised.score) == (plain.verdict, plain.score)


def test_disguises_are_counted(fast):
    result = fast.check(
        "\ufeffThe c\u0430t s\u0430t o\u200bn TNF\u03b1 \U0001f469\u200d\U0001f52c."
    )
    assert (result.disguises.lookalikes, result.disguises.invisible) == (2, 1)


def test_sentences_end_where_a_reader_would_end_them(fast):
    expected = [
        "A heading",
        "Dr. Lee paid $3.50 for it, e.g. on Monday.",
        '"Stop!" she said.',
        "Did \U0001f600 J. R. Smith hear (or not)?",
        "\ufb01ne.",
    ]
    assert pieces(fast.check(expected[0] + "\n\n" + "  ".join(expected[1:]))) == expected


@given(awkward_text)
def test_any_text_gets_ordered_offsets_and_finite_figures(fast, text):
    result = fast.check(text)
    assert result.text == text
    assert abs(result.score) < 1e6
    edges = [0, *(edge for s in result.sentences for edge in (s.start, s.end)), len(text)]
    assert all(before <= after for before, after in pairwise(edges))
    assert all(0 <= sentence.probability <= 1 for sentence in result.sentences)
    assert re.findall("[a-z]", "".join(pieces(result))) == re.findall("[a-z]", text)
    assert any(s.flagged for s in result.sentences) == (result.verdict in ("machine", "mixed"))


@given(st.lists(awkward_text, max_size=4))
def test_no_result_depends_on_its_batch_mates(fast, texts):
    together = [result.to_dict() for result in fast.check_many(texts)]
    assert together == [fast.check(text).to_dict() for text in texts]


@pytest.mark.parametrize("sentence", OTHER_LANGUAGES, ids=range(len(OTHER_LANGUAGES)))
def test_other_languages_are_not_judged(fast, sentence):
    result = fast.check(sentence * 8)
    assert (result.verdict, result.reason, result.p_value) == ("inconclusive", "not_english", None)
    assert result.disguises.lookalikes == 0


@pytest.mark.parametrize(
    "text",
    [TABLE, REFERENCES, CODE, inspect.getsource(textwrap.TextWrapper.__init__) * 2],
    ids=["table", "references", "c", "python"],
)
def test_what_is_not_prose_is_not_judged(fast, text):
    assert fast.check(text).reason == "not_prose"


@pytest.mark.parametrize("text", ["", " \n", "...", "It is important to note that this is short."])
def test_short_text_is_not_judged(fast, text):
    result = fast.check(text)
    assert (result.verdict, result.reason, result.words) == ("inconclusive", "too_short", 0)


@pytest.mark.parametrize(
    "aside",
    [
        f'It answered: "{MACHINE_TEXT}"',
        "\u201c" + MACHINE_TEXT.replace("\n\n", "\n\n\u201c") + "\u201d",
        textwrap.indent(MACHINE_TEXT, "> ", lambda line: True),
        f"```\n{MACHINE_TEXT}\n```",
        REFERENCES,
        OTHER_LANGUAGES[2] * 8,
    ],
    ids=["quotation", "quoted paragraphs", "block quote", "code block", "references", "german"],
)
def test_only_the_writers_own_prose_is_judged(fast, aside):
    own = human_text(200), human_text(200, 30)
    result = fast.check(f"{own[0]}\n\n{aside}\n\n{own[1]}")
    assert result.verdict not in ("machine", "mixed")
    assert result.words == pytest.approx(fast.check(" ".join(own)).words, abs=30)


def test_quotation_marks_around_everything_hide_nothing(fast):
    assert fast.check(f'"{MACHINE_TEXT}"').verdict == "machine"


def test_a_template_is_left_unjudged(fast):
    answer = human_text(200)
    handed_in = f"{textwrap.fill(MACHINE_TEXT)}\n\n{answer}"
    assert fast.check(handed_in).verdict == "mixed"
    result = Detector(fast.model, ignore=MACHINE_TEXT).check(handed_in)
    assert (result.verdict, result.words) == (fast.check(answer).verdict, fast.check(answer).words)
