"""The HTTP API."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Response

from whowrote.reading.documents import Document, Failure, Reading
from whowrote.report.outcomes import Outcome, record_of
from whowrote.server import limits, schemas
from whowrote.server.judging import json_reply, judge
from whowrote.server.schemas import BatchRequest, Offered, TextRequest, UploadRequest
from whowrote.server.uploads import read_uploads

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
async def check_text(request: TextRequest, offered: Offered) -> Response:
    """Judge one text."""
    return await judge([Document("", request.text)], request, offered, _one)


@router.post("/v1/check/batch", response_model=schemas.BatchReply, responses=_ERRORS)
async def check_batch(request: BatchRequest, offered: Offered) -> Response:
    """Judge many texts. The results are in the same order."""
    limits.DOCUMENTS.enforce(len(request.texts))
    readings: list[Reading] = [Document("", text) for text in request.texts]
    return await judge(readings, request, offered, _many)


@router.post("/v1/check/files", response_model=schemas.UploadReply, responses=_ERRORS)
async def check_files(
    request: Annotated[UploadRequest, Form(media_type="multipart/form-data")], offered: Offered
) -> Response:
    """Judge documents and ZIP exports. A bad file among others has its error in its place."""
    match readings := await read_uploads(request.file):
        case [Failure() as failure]:
            return json_reply(record_of(failure), 413 if failure.too_large else 422)
    return await judge(readings, request, offered, _many)


@router.get("/healthz")
async def health(offered: Offered) -> schemas.Health:
    """Say that the server is ready, and which models it offers."""
    return schemas.Health(status="ok", model=offered.first.info, models=offered.names)


def _one(outcomes: list[Outcome]) -> object:
    return record_of(outcomes[0])


def _many(outcomes: list[Outcome]) -> object:
    return {"results": list(map(record_of, outcomes))}
