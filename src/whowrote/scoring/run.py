"""One run of `score`, from the user's choices to the finished output."""

import hashlib
from collections.abc import Callable

from whowrote.detector import Detector
from whowrote.errors import WhowroteError, require
from whowrote.scoring.job import Job
from whowrote.scoring.journal import Journal
from whowrote.scoring.scorer import Scorer
from whowrote.scoring.summary import Summary
from whowrote.scoring.threads import cores


def run(
    job: Job,
    load: Callable[[], Detector],
    *,
    workers: int | None = None,
    ray_address: str | None = None,
    restart: bool = False,
    on_rows: Callable[[int], object] = int,
) -> Summary:
    """Score what is missing: here, or on Ray at `ray_address`, which may be "local"."""
    if ray_address:
        require("ray", "ray")
    detector, journal = load(), Journal(job)
    ignore = hashlib.sha256(detector.ignore.encode(errors="replace")).hexdigest()
    info = detector.info
    judge = {"model": info.hash, "false_positive_rate": info.false_positive_rate, "ignore": ignore}
    try:
        journal.begin(judge, restart)
        if ray_address:
            from whowrote.scoring.ray_engine import score_on_ray

            score_on_ray(job, load, info, ray_address, workers)
        # After Ray, this only joins its scores to the rows, where its workers could not.
        summary = Scorer(job, detector, workers or cores(), on_rows).write(job.outputs)
        journal.end(summary.failures)
    except OSError as error:
        raise WhowroteError(
            f"Cannot write the output in {job.journal.parent}: {error.strerror or error}. "
            "Once that is put right, the same command goes on from where it stopped."
        ) from error
    return summary
