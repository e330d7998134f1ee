"""The requests and replies of the API, as its OpenAPI page describes them."""

from typing import Annotated

from fastapi import Depends, Request, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from whowrote.detector import Detector
from whowrote.result import Disguises, Evidence, ModelInfo, Reason, Sentence, Verdict
from whowrote.server.detectors import Detectors
from whowrote.server.limits import SHORT_BODY_BYTES


async def _detectors(request: Request) -> Detectors:
    return request.app.state.detectors


Offered = Annotated[Detectors, Depends(_detectors)]


class Options(BaseModel):
    """What is left out is as the server was started."""

    model_config = ConfigDict(extra="forbid")

    model: str | None = Field(None, description="One of the models that /healthz lists.")
    false_positive_rate: float | None = Field(
        None, description="The share of people's texts that may be flagged."
    )
    ignore: str = Field(
        "",
        max_length=SHORT_BODY_BYTES,
        description="Wording to leave unjudged, such as an assignment's prompt.",
    )

    def detector(self, offered: Detectors) -> Detector:
        return offered.choose(self.model, self.false_positive_rate, self.ignore)


class TextRequest(Options):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "The text to check."}]})

    text: str


class BatchRequest(Options):
    model_config = ConfigDict(json_schema_extra={"examples": [{"texts": ["One.", "Another."]}]})

    texts: list[str] = Field(fail_fast=True)


class UploadRequest(Options):
    file: list[UploadFile] = Field(description="A document or a ZIP export; can be repeated.")


class CheckReply(BaseModel):
    verdict: Verdict
    reason: Reason | None = Field(description="Why the verdict is inconclusive.")
    score: float = Field(description="Higher is more machine-like.")
    probability: float = Field(description="0.5 and above is the plain two-way decision.")
    p_value: float | None = Field(description="How often a person's text looks this machine-like.")
    machine_share: float = Field(description="The share of words flagged; not a confidence.")
    words: int = Field(description="Words judged.")
    text: str
    sentences: list[Sentence]
    evidence: Evidence
    disguises: Disguises
    model: ModelInfo


class BatchReply(BaseModel):
    results: list[CheckReply]


class DocumentReply(CheckReply):
    source: str
    notes: list[str] = Field([], description="Parts of the file that could not be read.")


class ErrorReply(BaseModel):
    error: str


class FailureReply(ErrorReply):
    source: str


class SkippedReply(BaseModel):
    source: str
    skipped: str


class UploadReply(BaseModel):
    results: list[DocumentReply | FailureReply | SkippedReply]


class Health(BaseModel):
    status: str
    model: ModelInfo
    models: list[str]
