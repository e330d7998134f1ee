"""Judges a request's texts away from the loop that all requests share."""

import json
from collections.abc import Callable
from functools import cache

from anyio import CapacityLimiter, to_process, to_thread
from starlette.responses import Response

from whowrote import store
from whowrote.detector import Detector
from whowrote.reading.documents import Reading
from whowrote.report.outcomes import Outcome, outcomes
from whowrote.server import limits
from whowrote.server.detectors import Detectors
from whowrote.server.schemas import Options

Shape = Callable[[list[Outcome]], object]
# Explaining more than this holds the interpreter's lock long enough to delay other requests.
_THREAD_CHARACTERS = 250_000
_worker_model = cache(store.load)


def json_reply(content: object, status: int = 200) -> Response:
    """Return JSON that, unlike Starlette's, can hold half of a surrogate pair."""
    return Response(json.dumps(content), status, media_type="application/json")


async def judge(
    readings: list[Reading], options: Options, offered: Detectors, shape: Shape
) -> Response:
    """Reply with what `shape`, a module-level function, makes of the outcomes."""
    limits.enforce_totals(readings)
    detector = await to_thread.run_sync(options.detector, offered)
    if limits.characters(readings) <= _THREAD_CHARACTERS:
        return await to_thread.run_sync(_reply, readings, detector, shape)
    settings = offered.source(options.model), detector.false_positive_rate, detector.ignore
    return await to_process.run_sync(
        _reply_in_worker, readings, settings, shape, limiter=CapacityLimiter(1)
    )


def _reply(readings: list[Reading], detector: Detector, shape: Shape) -> Response:
    return json_reply(shape(list(outcomes(readings, detector))))


def _reply_in_worker(
    readings: list[Reading], settings: tuple[str, float, str], shape: Shape
) -> Response:
    source, rate, ignore = settings
    detector = Detector(_worker_model(source), false_positive_rate=rate, ignore=ignore)
    return _reply(readings, detector, shape)
