"""What the API and the page both do with a request."""

import json

from starlette.responses import Response

from whowrote.reading.documents import Reading
from whowrote.server.schemas import UploadRequest
from whowrote.server.uploads import read_uploads


async def read_request(request: UploadRequest) -> list[Reading]:
    """Read every file of an upload."""
    return await read_uploads([(f.filename or "upload", await f.read()) for f in request.file])


def json_reply(content: object, status: int = 200) -> Response:
    """Encode in the caller's thread; FastAPI would do it on the loop that all requests share."""
    return Response(json.dumps(content), status, media_type="application/json")
