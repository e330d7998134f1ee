"""The shipped models' verdicts and evidence."""

import json
import pickle
from collections import defaultdict

import pyarrow.parquet as pq
import pytest
from samples import MACHINE_TEXT, human_text, machine_text

from whowrote import Detector, WhowroteError, store
from whowrote.detector import MAX_CHARS


@pytest.fixture(scope="module", params=["fast", "default"])
def detector(request):
    return Detector.load(request.param)


def flagged_words(result, start, end):
    inside = (s for s in result.sentences if s.flagged and start <= s.start < end)
    return sum(len(result.text[s.start : s.end].split()) for s in inside)


def test_machine_and_human_texts_are_told_apart(detector):
    machine, human = detector.check_many([MACHINE_TEXT, human_text(400)])
    assert (machine.verdict, machine.reason) == ("machine", None)
    assert machine.p_value <= 0.005 < human.p_value
    assert machine.probability > 0.5 > human.probability
    assert machine.machine_share > 0.8
    assert (human.verdict, human.machine_share) == ("human", 0)


def test_a_passage_is_found_in_a_long_document(detector):
    half = 10_000 if detector.info.name == "fast" else 2500
    before, passage, after = human_text(half), machine_text(1000), human_text(half, 250)
    result = detector.check(f"{before}\n\n{passage}\n\n{after}")
    start, end = len(before), len(before) + len(passage) + 2
    assert result.verdict == "mixed"
    assert flagged_words(result, start, end) > 900
    assert flagged_words(result, 0, start) + flagged_words(result, end, len(result.text)) < 200
    assert start <= (result.evidence.start + result.evidence.end) / 2 <= end


def test_long_human_documents_are_not_flagged(fast, corpus):
    works = defaultdict(list)
    for source in ("micusp", "craft", "gutenberg_fiction", "us_speeches", "openstax"):
        for row in pq.read_table(corpus / "test" / f"{source}.parquet").to_pylist():
            works[source].append(row["text"])
    results = fast.check_many("\n\n".join(texts) for texts in works.values())
    assert min(result.words for result in results) > 20_000
    assert {result.verdict for result in results} <= {"human", "inconclusive"}


def test_contributions_add_up_to_the_score(detector):
    for result in detector.check_many([MACHINE_TEXT, human_text(200) + " " + MACHINE_TEXT, "Hi."]):
        evidence = result.evidence
        listed = sum(item.contribution for item in evidence.contributions)
        assert listed + evidence.rest == pytest.approx(result.score)
        assert sum(item.contribution for item in evidence.members) == pytest.approx(result.score)
        assert len(result.sentence_evidence) == len(result.sentences)


def test_evidence_is_the_models_own_arithmetic(fast):
    # One word has one phrase, so nothing is left for the rest to hide; the baseline cannot differ.
    evidence = [fast.check(word).evidence for word in ("delve", "gonna")]
    assert [e.rest for e in evidence] == pytest.approx([0, 0], abs=1e-9)
    assert evidence[0].members[-1].contribution == pytest.approx(
        evidence[1].members[-1].contribution
    )
    phrases = {item.name: item.contribution for item in evidence[0].contributions}
    assert phrases["delve"] == pytest.approx(evidence[0].members[0].contribution)


def test_the_encoders_part_is_shown_by_sentence():
    evidence = Detector.load().check(MACHINE_TEXT).evidence
    assert any(
        c.kind == "sentence" and c.name.startswith("encoder") for c in evidence.contributions
    )


def test_a_text_scores_the_same_alone_and_in_a_batch(detector):
    texts = [human_text(500), "", MACHINE_TEXT, "*"]
    together = [result.to_dict() for result in detector.check_many(texts)]
    assert together == [detector.check(text).to_dict() for text in texts]
    assert json.loads(json.dumps(together, allow_nan=False)) == together


@pytest.mark.parametrize("rate", [0.001, 0.05, 0.3])
def test_a_text_is_flagged_exactly_when_its_p_value_is_within_the_rate(fast, rate):
    texts = [human_text(120, n) + " " + machine_text(3 * n, n) for n in range(60)]
    results = Detector(fast.model, false_positive_rate=rate).check_many(texts)
    flagged = [result.verdict in ("machine", "mixed") for result in results]
    assert flagged == [result.p_value < rate for result in results]
    assert any(flagged) and not all(flagged)


@pytest.mark.parametrize("rate", [0, 5, float("nan"), 1e-9])
def test_a_rate_that_cannot_be_kept_is_refused(rate):
    with pytest.raises(WhowroteError, match="false-positive rate"):
        Detector.load("fast", false_positive_rate=rate)


def test_wrong_input_is_refused(fast):
    with pytest.raises(TypeError, match="call check"):
        fast.check_many("one text")
    with pytest.raises(TypeError, match="not NoneType"):
        fast.check(None)
    with pytest.raises(WhowroteError, match="limit"):
        fast.check("a" * (MAX_CHARS + 1))


def test_a_result_can_go_to_another_process_without_the_model(detector):
    result = detector.check(MACHINE_TEXT)
    sent = pickle.dumps(result)
    assert len(sent) < 100_000
    assert pickle.loads(sent).to_dict() == result.to_dict()


def test_the_fast_model_is_small():
    files = [path for path in (store.SHIPPED / "fast").rglob("*") if path.is_file()]
    assert 0 < sum(path.stat().st_size for path in files) <= 15e6
