"""Runs the scorer on Ray Data. Workers read and write the files themselves, so no text is sent."""

import logging
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING, Any
from unittest.mock import patch
from urllib.parse import urlsplit

from whowrote.errors import InputError, WhowroteError
from whowrote.result import ModelInfo
from whowrote.scoring.job import Job
from whowrote.scoring.journal import Journal
from whowrote.scoring.scorer import Scorer

if TYPE_CHECKING:
    from whowrote.detector import Detector


class Worker:
    """A Ray actor, which loads the model once."""

    def __init__(self, job: Job, load: Callable[[], "Detector"], info: ModelInfo, stripes: int):
        self.scorer = Scorer(job, load(), workers=1)
        self.shards, self.stripes = job.shards, stripes
        if self.scorer.detector.info != info:
            raise WhowroteError("A Ray worker has another model. Install one whowrote everywhere.")
        if not job.journal.is_dir():
            raise WhowroteError(f"A Ray worker cannot see {job.journal}. Use shared storage.")

    def __call__(self, task: dict[str, Any]) -> dict[str, Any]:
        """Write one shard's output, or else judge every so-manyth chunk of it."""
        job, number = self.scorer.job, int(task["shard"])
        if job.sharded and self.stripes == 1:
            self.scorer.write([job.outputs[number]])
        else:
            with suppress(InputError):  # the driver meets it too, and reports it
                chunks = job.settings.read(self.shards[number])
                for rows in islice(chunks, int(task["stripe"]), None, self.stripes):
                    self.scorer.judge(self.shards[number], rows)
        return task


def score_on_ray(
    job: Job, load: Callable[[], "Detector"], info: ModelInfo, address: str, workers: int | None
) -> None:
    """Share the unfinished shards among the workers, or their chunks if the shards are few."""
    missing = [
        number
        for number in range(len(job.shards))
        if not (job.sharded and Journal(job).finished(job.outputs[number]))
    ]
    if not missing:
        return
    with _connected(address, workers) as ray:
        workers = workers or max(1, int(ray.cluster_resources().get("CPU", 1)))
        stripes = -(-workers // len(missing))
        tasks = [{"shard": shard, "stripe": n} for shard in missing for n in range(stripes)]
        try:
            ray.data.from_items(tasks, override_num_blocks=len(tasks)).map(
                Worker,
                fn_constructor_args=(job, load, info, stripes),
                compute=ray.data.ActorPoolStrategy(size=workers, max_tasks_in_flight_per_actor=1),
                num_cpus=1,
            ).materialize()
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise WhowroteError(f"Ray stopped: {cause} Run the command again to resume.") from error


def _knock(address: str) -> None:
    """Ray itself retries a wrong address for minutes."""
    if address != "auto" and "://" not in address:
        parts = urlsplit(f"//{address}")
        socket.create_connection((parts.hostname, parts.port or 6379), timeout=10).close()


@contextmanager
def _connected(address: str, workers: int | None) -> Iterator[Any]:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    if address == "local":
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on any system: use loopback only
    import ray
    import ray.data

    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address == "local":
            # Even with usage reporting off, Ray's API server asks the cloud providers' metadata
            # addresses where it runs. No setting stops that, and scoring does not need the server.
            with patch("ray._private.node.Node.start_api_server"):
                ray.init("local", num_cpus=workers, include_dashboard=False, **quiet)
        else:
            _knock(address)
            ray.init(address, **quiet)
    except (OSError, ValueError) as error:
        raise WhowroteError(f"Cannot reach Ray at {address!r}: {error}") from error
    try:
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        yield ray
    finally:
        ray.shutdown()
