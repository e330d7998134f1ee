"""What every request passes first: who may ask, how much, and how many at once."""

import logging
import traceback
from hmac import compare_digest
from ipaddress import ip_address
from threading import BoundedSemaphore

import anyio
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whowrote.server import limits

_log = logging.getLogger("whowrote.server")
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# The OpenAPI page starts from an inline script.
_DOCS_POLICY = f"{_POLICY}; script-src 'self' 'unsafe-inline'"
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    """Return whether a name or address can only mean this computer."""
    try:
        return host.lower() == "localhost" or ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def error_response(error: HTTPException) -> JSONResponse:
    """Return an error in the one form that the API has."""
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)


class Guard:
    """Refuses foreign, oversized and surplus requests before any work is done for them."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token
        self._short = BoundedSemaphore(limits.SHORT_REQUESTS)
        self._long = BoundedSemaphore(limits.LONG_REQUESTS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        policy = _DOCS_POLICY if scope["path"] == "/docs" else _POLICY

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS | {"Content-Security-Policy": policy})
            await send(message)

        try:
            return await self._serve(scope, receive, send_with_headers)
        except HTTPException as refusal:
            response = error_response(refusal)
        except Exception as fault:
            # An exception's message may quote the text, so only its place is logged.
            frames = "".join(traceback.format_tb(fault.__traceback__))
            _log.error("%s in a request:\n%s", type(fault).__name__, frames)
            cause = f"whowrote failed with {type(fault).__name__}. Its terminal says where."
            response = error_response(HTTPException(500, cause))
        return await response(scope, receive, send_with_headers)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        self._check_caller(headers)
        if scope["method"] in ("GET", "HEAD"):
            return await self._app(scope, receive, send)
        self._check_token(headers)
        declared = headers.get("content-length", "")
        size = int(declared) if declared.isdecimal() else limits.BODY_BYTES.most
        _check_size(size)
        upload = headers.get("content-type", "").lower().startswith("multipart/")
        unknown = "transfer-encoding" in headers
        places = self._long if upload or unknown or size > limits.SHORT_BODY_BYTES else self._short
        if not places.acquire(blocking=False):
            raise HTTPException(503, "whowrote is busy. Try again shortly.", {"Retry-After": "1"})
        try:
            return await self._app(scope, _bounded(receive), send)
        finally:
            places.release()

    def _check_caller(self, headers: Headers) -> None:
        host, origin = headers.get("host", ""), headers.get("origin")
        name, colon, port = host.rpartition(":")
        # A web site can point its own name at this computer. It cannot know a token.
        if not self._token and not is_loopback(name if colon and port.isdecimal() else host):
            raise HTTPException(403, "The Host header must name this computer, as localhost does.")
        if origin is not None and origin not in (f"http://{host}", f"https://{host}"):
            raise HTTPException(403, "The Origin header names another site, which may not ask.")

    def _check_token(self, headers: Headers) -> None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if self._token and not (
            scheme.lower() == "bearer" and compare_digest(given.encode(), self._token.encode())
        ):
            cause = "The access token is missing or wrong. Send `Authorization: Bearer TOKEN`."
            raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})


def _check_size(size: int) -> None:
    if size > limits.BODY_BYTES.most:
        raise HTTPException(413, limits.BODY_BYTES.refusal)


def _bounded(receive: Receive) -> Receive:
    """Limit a body's real size, and the time that it may hold a place while it arrives."""
    size, deadline = 0, anyio.current_time() + limits.RECEIVING_SECONDS

    async def receive_within_limits() -> Message:
        nonlocal size
        with anyio.CancelScope(deadline=deadline):
            message = await receive()
            size += len(message.get("body", b""))
            _check_size(size)
            return message
        raise HTTPException(408, f"The request took over {limits.RECEIVING_SECONDS} s to arrive.")

    return receive_within_limits
