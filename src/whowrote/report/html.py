"""Results as HTML: for the page, for a report to hand over, and for a notebook."""

from base64 import b64encode
from collections.abc import Sequence
from datetime import date
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from whowrote.reading.paragraphs import join_surrogates
from whowrote.report import marking, wording
from whowrote.report.outcomes import Checked, Row, row_of
from whowrote.result import ModelInfo, Result

ASSETS = Path(__file__).parent / "assets"
SIGNATURE = '<meta name="generator" content="whowrote">'


@cache
def templates() -> Environment:
    """Return the templates, which escape everything that is put into them."""
    environment = Environment(
        loader=PackageLoader("whowrote.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(wording=wording, marking=marking)
    return environment


def document_html(checked: Checked, number: int = 0, interactive: bool = True) -> Markup:
    """Return one document's verdict, text and evidence; `number` is its place in a batch."""
    row, result = row_of(checked), checked.result
    details = _sentence_details(result) if interactive and row.judged else None
    return _render("document.html", checked=checked, row=row, number=number, details=details)


def row_html(row: Row, number: int) -> Markup:
    """Return one row of a batch's index."""
    return _render("row.html", row=row, number=number)


def report_html(rows: Sequence[Row], documents: Sequence[Markup], model: ModelInfo) -> str:
    """Return a self-contained page. More than one row gets an index."""
    script = _asset("report.js")
    return _render(
        "report.html",
        rows=rows,
        documents=documents,
        model=model,
        today=date.today(),
        signature=Markup(SIGNATURE),
        style=_asset("report.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def notebook_html(result: Result) -> str:
    """Return a fragment with no script, whose styles reach nothing else in the notebook."""
    document = document_html(Checked("", result), interactive=False)
    return str(_render("notebook.html", document=document, style=_asset("report.css")))


def _sentence_details(result: Result) -> list[Any]:
    pairs = zip(result.sentences, result.sentence_evidence, strict=True)
    return [
        [(name, round(value, 2)) for name, value in wording.terms(evidence)]
        if sentence.judged
        else None
        for sentence, evidence in pairs
    ]


def _asset(name: str) -> Markup:
    return Markup((ASSETS / name).read_text("utf-8"))


def _render(template: str, **values: object) -> Markup:
    return Markup(join_surrogates(templates().get_template(template).render(values)))
