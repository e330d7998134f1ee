"""The HTTP API."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Response
from starlette.concurrency import run_in_threadpool

from whowrote.reading.documents import Failure
from whowrote.report.outcomes import outcomes, record_of
from whowrote.server import limits, schemas
from whowrote.server.checking import json_reply, read_request
from whowrote.server.schemas import BatchRequest, Offered, TextRequest, UploadRequest

_ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.ErrorReply, "description": description}
    for status, description in {
        413: "Past a limit",
        422: "The request or the file cannot be used",
        503: "Busy; try again after Retry-After seconds",
    }.items()
}
router = APIRouter()


@router.post("/v1/check", response_model=schemas.CheckReply, responses=_ERRORS)
def check_text(request: TextRequest, offered: Offered) -> Response:
    """Judge one text."""
    limits.CHARACTERS.enforce(len(request.text))
    return json_reply(request.detector(offered).check(request.text).to_dict())


@router.post("/v1/check/batch", response_model=schemas.BatchReply, responses=_ERRORS)
def check_batch(request: BatchRequest, offered: Offered) -> Response:
    """Judge many texts. The results are in the same order."""
    limits.DOCUMENTS.enforce(len(request.texts))
    limits.CHARACTERS.enforce(sum(map(len, request.texts)))
    results = request.detector(offered).check_many(request.texts)
    return json_reply({"results": [result.to_dict() for result in results]})


@router.post("/v1/check/files", response_model=schemas.UploadReply, responses=_ERRORS)
async def check_files(
    request: Annotated[UploadRequest, Form(media_type="multipart/form-data")], offered: Offered
) -> Response:
    """Judge documents and ZIP exports. A bad file among others has its error in its place."""
    detector = await run_in_threadpool(request.detector, offered)
    match readings := await read_request(request):
        case [Failure() as failure]:
            return json_reply(record_of(failure), 413 if failure.too_large else 422)
    return await run_in_threadpool(
        lambda: json_reply({"results": list(map(record_of, outcomes(readings, detector)))})
    )


@router.get("/healthz")
async def health(offered: Offered) -> schemas.Health:
    """Say that the server is ready, and which models it offers."""
    return schemas.Health(status="ok", model=offered.first.info, models=offered.names)
