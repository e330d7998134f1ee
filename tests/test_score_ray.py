import os
import signal
import socket
from functools import partial
from pathlib import Path

import pytest
from score_support import contents, write_shard

from whowrote import Detector
from whowrote.scoring.job import Settings, plan
from whowrote.scoring.run import run as run_job

pytest.importorskip("ray")


@pytest.fixture
def expected(run, tmp_path, monkeypatch):
    """Score locally, then make sure that nothing more is judged in this process."""
    monkeypatch.chdir(tmp_path)

    def score(output):
        assert run("score", "in", "-o", f"local/{output}", "--model", "fast").status == 0
        monkeypatch.setattr(Detector, "judge", lambda *_: pytest.fail("judged outside Ray"))
        return contents(Path("local"))

    return score


def test_workers_share_one_file_and_give_the_local_rows(run, expected):
    write_shard(Path("in/a.jsonl"), 600, 500)
    local = expected("all.csv")
    options = "--model", "fast", "--engine", "ray", "--workers", 2
    assert run("score", "in", "-o", "ray/all.csv", *options).status == 0
    assert contents(Path("ray")) == local


def test_a_cluster_that_is_not_there_is_an_error(run, tmp_path):
    write_shard(tmp_path / "a.jsonl")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        options = "--engine", "ray", "--ray-address", "{}:{}".format(*deaf.getsockname())
        outcome = run("score", tmp_path / "a.jsonl", "-o", tmp_path / "out", *options)
    assert outcome.status == 1 and "Cannot reach Ray" in outcome.err


def test_a_killed_worker_is_replaced_and_the_rows_are_the_same(expected, tmp_path):
    for number in range(4):
        write_shard(Path(f"in/{number}.jsonl"), 400, 500)
    local, driver = expected(""), os.getpid()

    def load(log):
        """Load the model; the first worker to reach its second chunk kills itself."""
        detector = Detector.load("fast")
        if os.getpid() != driver:
            with (log / "loads").open("a") as loads:
                loads.write(f"{os.getpid()} {os.environ['RAY_USAGE_STATS_ENABLED']}\n")
            judge, calls = detector.judge, iter(range(10**6))

            def mortal(batch):
                if next(calls) == 1 and not (log / "killed").exists():
                    (log / "killed").touch()
                    os.kill(os.getpid(), signal.SIGKILL)
                return judge(batch)

            detector.judge = mortal
        return detector

    job = plan(["in"], "ray", Settings())
    summary = run_job(job, partial(load, tmp_path), workers=2, ray_address="local")
    assert (tmp_path / "killed").exists() and not summary.failures
    assert contents(Path("ray")) == local
    loads = [line.split() for line in (tmp_path / "loads").read_text().splitlines()]
    assert len(loads) == len({process for process, _ in loads}) > 1
    assert {reporting for _, reporting in loads} == {"0"}
