"""The page, and what its script calls. The browser holds the results; the server keeps none."""

from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, PackageLoader, Template

from whowrote.reading.documents import Document, Failure
from whowrote.reading.formats import FORMATS, SUFFIXES
from whowrote.report import html, wording
from whowrote.report.outcomes import Checked, Outcome, Row, row_of
from whowrote.report.spreadsheet import batch_csv
from whowrote.server import limits
from whowrote.server.judging import json_reply, judge
from whowrote.server.schemas import Offered, Options, TextRequest, UploadRequest
from whowrote.server.uploads import read_uploads

ASSETS = Path(__file__).parent / "assets"
router = APIRouter(include_in_schema=False)


class SummaryRequest(Options):
    rows: list[Row]


class FailureRequest(Options):
    source: str
    error: str


@cache
def _template() -> Template:
    loaders = [PackageLoader("whowrote.server"), PackageLoader("whowrote.report")]
    return html.templates().overlay(loader=ChoiceLoader(loaders)).get_template("page.html")


@router.get("/")
async def page(request: Request, offered: Offered) -> HTMLResponse:
    return HTMLResponse(
        _template().render(
            offered=offered,
            needs_token=request.app.state.needs_token,
            formats=FORMATS,
            suffixes=[*SUFFIXES, ".zip"],
            largest=limits.BODY_BYTES,
            rows=[],
        )
    )


@router.post("/page/text")
async def show_text(request: TextRequest, offered: Offered) -> Response:
    return await judge([Document("Pasted text", request.text)], request, offered, _entries)


@router.post("/page/file")
async def show_file(request: Annotated[UploadRequest, Form()], offered: Offered) -> Response:
    return await judge(await read_uploads(request.file), request, offered, _entries)


@router.post("/page/failure")
def show_failure(request: FailureRequest) -> Response:
    """Make the row of a file that could not be sent, or that was refused as a whole."""
    return json_reply(_entries([Failure(request.source, request.error)]))


@router.post("/page/summary")
def summarise(request: SummaryRequest, offered: Offered) -> Response:
    """Return a batch's totals, its CSV, and its report with a place left for the documents."""
    rows, model = request.rows, request.detector(offered).info
    return json_reply(
        {
            "tally": wording.tally(rows),
            "false_flags": wording.false_flags(rows, model),
            "csv": batch_csv(rows, model),
            "report": html.report_html(rows, [], model),
        }
    )


def _entries(outcomes: list[Outcome]) -> object:
    return [
        {
            "row": asdict(row_of(outcome)),
            "row_html": html.row_html(row_of(outcome), 0),
            "html": html.document_html(outcome) if isinstance(outcome, Checked) else "",
        }
        for outcome in outcomes
    ]
