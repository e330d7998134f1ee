"""Puts the page, the API and their guard together."""

from importlib.metadata import version

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartParser

from whowrote.errors import InputError, TooLargeError, UsageError, WhowroteError
from whowrote.report import html
from whowrote.server import api, limits, page
from whowrote.server.detectors import Detectors
from whowrote.server.guard import Guard, error_response
from whowrote.server.judging import json_reply

_DESCRIPTION = (
    "Tells which parts of a document a language model wrote. No text is kept or logged. "
    f"The limits are {limits.BODY_BYTES}, {limits.CHARACTERS} and {limits.DOCUMENTS}."
)
_LISTED_FAULTS = 3


def create_app(detectors: Detectors, token: str | None = None) -> FastAPI:
    """Return the application. With a `token`, every request for work must carry it."""
    # A larger upload would be written to a temporary file.
    MultiPartParser.spool_max_size = limits.BODY_BYTES.most
    app = FastAPIOffline(
        title="whowrote",
        version=version("whowrote"),
        description=_DESCRIPTION,
        redoc_url=None,
        # FastAPI's telemetry, where the environment turns it on, records failed requests.
        telemetry=dict.fromkeys(("tracing", "metrics", "logs", "auto_configure"), False),
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.state.detectors, app.state.needs_token = detectors, bool(token)
    # This only tells the OpenAPI page to ask for the token; the guard checks it.
    described = [Depends(HTTPBearer(auto_error=False))] if token else []
    app.include_router(api.router, dependencies=described)
    app.include_router(page.router)
    app.mount("/assets/report", StaticFiles(directory=html.ASSETS))
    app.mount("/assets/page", StaticFiles(directory=page.ASSETS))
    for kind in (HTTPException, RequestValidationError, WhowroteError):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Guard, token=token)
    return app


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return error_response(error)
    if isinstance(error, RequestValidationError):
        return json_reply({"error": _describe(error)}, 422)
    if isinstance(error, TooLargeError):
        return json_reply({"error": str(error)}, 413)
    status = 422 if isinstance(error, InputError | UsageError) else 500
    return json_reply({"error": str(error)}, status)


def _describe(error: RequestValidationError) -> str:
    """Name the fields at fault. FastAPI's own reply would repeat the text."""
    faults = error.errors()[:_LISTED_FAULTS]
    if faults[0]["type"] == "json_invalid":
        return f"The body is not valid JSON, at character {faults[0]['loc'][-1]}."
    if faults[0]["loc"] == ("body",):
        return "The body must be a JSON object, sent with `Content-Type: application/json`."
    return " ".join(f"{'.'.join(map(str, fault['loc'][1:]))}: {fault['msg']}." for fault in faults)
