"""The HTTP API and its guard, on a real server."""

import socket
from contextlib import ExitStack

import httpx
import pytest
from document_makers import essay, pdf_of_pages, zip_of
from fastapi.testclient import TestClient
from samples import MACHINE_TEXT, human_text
from serving import serving

from whowrote import Detector
from whowrote.reading.limits import PDF_PAGES, UNPACKED_BYTES
from whowrote.server import limits
from whowrote.server.app import create_app
from whowrote.server.detectors import Detectors
from whowrote.server.schemas import CheckReply, UploadReply

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    log = tmp_path_factory.mktemp("server") / "log"
    with (
        log.open("w") as file,
        serving(log=file) as url,
        httpx.Client(base_url=url, timeout=60, trust_env=False) as client,
    ):
        yield client
    assert log.read_text() == ""


def upload(client, *files, **options):
    return client.post("/v1/check/files", files=[("file", file) for file in files], data=options)


def test_a_reply_is_the_result(client, fast):
    reply = client.post("/v1/check", json={"text": MACHINE_TEXT})
    assert reply.json() == fast.check(MACHINE_TEXT).to_dict()
    assert list(reply.json()) == list(CheckReply.model_fields)
    assert reply.headers["Cache-Control"] == "no-store"


def test_a_long_text_is_judged_the_same_in_a_worker_process(client, fast):
    text = f"{MACHINE_TEXT}\n\n{human_text(50_000)}"
    body = {"text": text, "false_positive_rate": 0.01, "ignore": MACHINE_TEXT}
    detector = Detector(fast.model, false_positive_rate=0.01, ignore=MACHINE_TEXT)
    assert client.post("/v1/check", json=body).json() == detector.check(text).to_dict()


def test_a_batch_keeps_its_order_and_takes_options(client):
    texts = [human_text(), "", MACHINE_TEXT]
    body = {"texts": texts, "false_positive_rate": 0.01, "ignore": texts[0], "model": "fast"}
    results = client.post("/v1/check/batch", json=body).json()["results"]
    assert [result["text"] for result in results] == texts
    assert [result["words"] > 0 for result in results] == [False, False, True]
    assert results[2]["model"]["false_positive_rate"] == 0.01


def test_uploads_report_each_file_in_its_place(client):
    export = zip_of({"b.pdf": essay("pdf"), "c.jpg": "x"})
    files = ("a.docx", essay("docx")), ("class.zip", export), ("d.pdf", b"x")
    reply = upload(client, *files, false_positive_rate="0.01")
    word, pdf, photo, broken = reply.json()["results"]
    assert UploadReply.model_validate(reply.json())
    assert (pdf["source"], pdf["score"]) == ("class.zip/b.pdf", word["score"])
    assert word["model"]["false_positive_rate"] == 0.01
    assert "skipped" in photo
    assert "damaged" in broken["error"]
    assert upload(client, files[2]).status_code == 422


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"text": "secret', "not valid JSON"),
        (b'["secret"]', "JSON object"),
        (b'{"words": "secret"}', "text: Field required"),
        (b'{"text": ["secret"]}', "valid string"),
        (b'{"text": "secret", "model": "/tmp"}', "models are: fast, default"),
        (b'{"text": "secret", "false_positive_rate": 5}', "false-positive rate"),
        (b'{"text": "secret", "false_positive_rate": NaN}', "false-positive rate"),
    ],
)
def test_an_error_gives_the_cause_and_not_the_text(client, body, cause):
    reply = client.post("/v1/check", content=body, headers=JSON)
    assert reply.status_code == 422
    assert cause in reply.json()["error"]
    assert "secret" not in reply.text


@pytest.mark.parametrize("path", ["/v1/check", "/page/text"])
def test_half_an_emoji_is_no_error(client, path):
    assert client.post(path, content=b'{"text": "a \\ud83d b"}', headers=JSON).status_code == 200


def test_health_and_description(client, fast):
    assert client.get("/healthz").json()["model"]["hash"] == fast.info.hash
    paths = {"/v1/check", "/v1/check/batch", "/v1/check/files", "/healthz"}
    assert set(client.get("/openapi.json").json()["paths"]) == paths
    assert client.get("/absent").json() == {"error": "Not Found"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.example:1"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin(client, headers, status):
    assert client.post("/v1/check", json={"text": ""}, headers=headers).status_code == status


def test_limits_give_413(client):
    too_long = "a" * (limits.CHARACTERS.most + 1)
    replies = {
        limits.BODY_BYTES: client.post("/v1/check", content=[bytes(10**6)] * 31, headers=JSON),
        limits.CHARACTERS: upload(client, ("a.zip", zip_of({"a.txt": too_long}))),
        limits.DOCUMENTS: client.post("/v1/check/batch", json={"texts": [""] * 1001}),
        UNPACKED_BYTES: upload(client, ("a.docx", zip_of({"a": bytes(UNPACKED_BYTES.most + 1)}))),
        PDF_PAGES: upload(client, ("a.pdf", pdf_of_pages([[]] * (PDF_PAGES.most + 1)))),
    }
    for limit, reply in replies.items():
        assert (reply.status_code, reply.json()["error"]) == (413, limit.refusal)


def announce(client, size):
    """Begin a request and hold back its body; return the connection and the first status."""
    connection = socket.create_connection((client.base_url.host, client.base_url.port), 30)
    head = f"POST /v1/check HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n"
    connection.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
    return connection, int(connection.recv(4096).split()[1])


def test_an_oversized_body_is_refused_before_it_is_sent(client):
    connection, status = announce(client, limits.BODY_BYTES.most + 1)
    connection.close()
    assert status == 413


def test_slow_requests_block_no_others_and_overload_gets_503(client):
    with ExitStack() as held:

        def hold(size):
            connection, status = announce(client, size)
            held.enter_context(connection)
            return status

        assert {hold(10**6) for _ in range(limits.LONG_REQUESTS)} == {100}
        assert hold(10**6) == 503
        assert client.post("/v1/check", json={"text": MACHINE_TEXT}).status_code == 200
        assert {hold(10) for _ in range(limits.SHORT_REQUESTS)} == {100}
        refused = client.post("/v1/check", json={"text": ""})
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert client.get("/healthz").status_code == 200
    assert any(client.post("/v1/check", json={"text": ""}).is_success for _ in range(500))


@pytest.fixture
def guarded(fast):
    with TestClient(create_app(Detectors("fast", fast), "sesame")) as client:
        yield client


def test_a_token_is_needed_beyond_loopback(run, guarded):
    refused = run("serve", "--host", "0.0.0.0", "--model", "absent")
    assert (refused.status, "needs a token" in refused.err) == (2, True)
    for given, status in {"": 401, "Bearer wrong": 401, "Bearer sesame": 200}.items():
        for path in ("/v1/check", "/page/text"):
            reply = guarded.post(path, json={"text": ""}, headers={"Authorization": given})
            assert reply.status_code == status


def test_a_file_that_takes_too_long_is_given_up(guarded, monkeypatch):
    guarded.headers["Authorization"] = "Bearer sesame"
    with monkeypatch.context() as patch:
        patch.setattr(limits, "READING_SECONDS", 0.001)
        assert "to read" in upload(guarded, ("a.pdf", essay("pdf"))).json()["error"]
    assert upload(guarded, ("a.pdf", essay("pdf"))).status_code == 200


def test_a_fault_is_logged_without_its_text(guarded, monkeypatch, caplog):
    monkeypatch.setattr("whowrote.Detector.check", lambda _, text: int(text))
    guarded.headers["Authorization"] = "Bearer sesame"
    body = {"text": "private words"}
    reply = guarded.post("/v1/check", json=body)
    assert (reply.status_code, "ValueError" in caplog.text) == (500, True)
    assert body["text"] not in caplog.text + reply.text


def test_a_port_in_use_is_explained(run, client):
    outcome = run("serve", "--model", "fast", "--port", client.base_url.port)
    assert (outcome.status, "Try another --port" in outcome.err) == (1, True)
