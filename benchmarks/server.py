"""The HTTP API: latency at three sizes, latency beside a slow upload, and 32 clients at once."""

import json
import re
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import cycle
from threading import Event

import httpx

from benchmarks.harness import WHOWROTE, Row, models, seconds, texts
from whowrote import Detector

_CLIENTS, _REQUEST_WORDS = 32, 1_000
_BUSY = 503
_BACK_OFF_SECONDS = 0.05


def run(quick: bool) -> Iterator[Row]:
    for model in models():
        with _serving(model) as (port, pid):
            yield from _latency(model, port, pid, quick)
            if model != "deep":
                yield _beside_upload(model, port)
                yield from _load(model, port, pid, 6 if quick else 60)


@contextmanager
def _serving(model: str) -> Iterator[tuple[int, int]]:
    command = [*WHOWROTE, "serve", "--port", "0", "--model", model]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.search(r":(\d+)/", server.stdout.readline())[1]), server.pid
        finally:
            server.terminate()


def _memory(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def _samples(words: int, count: int) -> list[str]:
    pool = " ".join(texts(words * count)).split()
    return [" ".join(pool[at * words : (at + 1) * words]) for at in range(count)]


def _post(connection: HTTPConnection, text: str) -> int:
    body = json.dumps({"text": text}).encode()
    connection.request("POST", "/v1/check", body, {"Content-Type": "application/json"})
    reply = connection.getresponse()
    reply.read()
    return reply.status


def _median_ms(port: int, samples: list[str]) -> float:
    remaining = iter(samples)

    def request() -> None:
        if (status := _post(connection, next(remaining))) != 200:
            raise RuntimeError(f"The server answered {status}.")

    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        return 1000 * seconds(request, len(samples))


def _latency(model: str, port: int, pid: int, quick: bool) -> Iterator[Row]:
    detector = Detector.load(model)
    budget = {"fast": 100_000, "default": 20_000}.get(model, 1_000) // (5 if quick else 1)
    for words in (100, _REQUEST_WORDS, 10_000):
        samples = _samples(words, min(max(budget // words, 1), 100))
        served, remaining = _median_ms(port, samples), iter(samples)
        detector.check(samples[0][:500]).to_dict()
        direct = seconds(lambda left=remaining: detector.check(next(left)).to_dict(), len(samples))
        what, peer = f"POST /v1/check, {model}", ("the Python API", 1000 * direct)
        yield Row(what, f"{words:,} words", served, "ms", _memory(pid), peer)


def _beside_upload(model: str, port: int) -> Row:
    samples, done = _samples(_REQUEST_WORDS, 40 if model == "fast" else 10), Event()
    # Slow to read and quick to judge, so that it lasts as long with every model.
    slow = ("slow.rtf", b"{\\rtf1 A" + b"{\\b }" * 500_000 + b"}")

    def upload() -> None:
        url = f"http://127.0.0.1:{port}/v1/check/files"
        while not done.is_set():
            httpx.post(url, files={"file": slow}, timeout=120, trust_env=False).raise_for_status()

    alone = _median_ms(port, samples)
    with ThreadPoolExecutor() as pool:
        uploading = pool.submit(upload)
        time.sleep(0.5)
        try:
            beside = _median_ms(port, samples)
        finally:
            done.set()
        uploading.result()
    what = f"POST /v1/check beside a slow upload, {model}"
    return Row(what, f"{_REQUEST_WORDS:,} words", beside, "ms", peer=("alone", alone))


def _load(model: str, port: int, pid: int, duration: int) -> Iterator[Row]:
    samples, end = _samples(_REQUEST_WORDS, 200), time.monotonic() + duration

    def client(number: int) -> Counter[int]:
        statuses, own = Counter(), cycle(samples[number::_CLIENTS])
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            while time.monotonic() < end:
                statuses[status := _post(connection, next(own))] += 1
                if status == _BUSY:
                    time.sleep(_BACK_OFF_SECONDS)
        return statuses

    with ThreadPoolExecutor(_CLIENTS) as pool:
        clients, memory = pool.map(client, range(_CLIENTS)), []
        for _ in range(6):
            time.sleep(duration / 6)
            memory.append(_memory(pid))
        statuses = sum(clients, Counter())
    what, size = f"{_CLIENTS} clients, {model}", f"{duration} s"
    errors = statuses.total() - statuses[200] - statuses[_BUSY]
    yield Row(f"{what}: served", size, statuses[200] / duration, "requests/s", max(memory))
    yield Row(f"{what}: 503", size, statuses[_BUSY] / duration, "requests/s")
    yield Row(f"{what}: other errors", size, errors, "requests")
    early = (f"after {duration // 6} s", memory[0])
    yield Row(f"{what}: memory at the end", size, memory[-1], "MB", peer=early)
